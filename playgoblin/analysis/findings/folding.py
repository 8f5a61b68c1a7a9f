"""Makes one finding of the faults that have one cause."""

from playgoblin.analysis.findings.occurrence import Occurrence

Group = list[Occurrence]


def by_cause(groups: list[Group], known: set[str]) -> list[Group]:
    """Joins the groups that have one cause.

    The best proved leads, and of those the cause before its effects, then what an earlier report had.
    """
    sightings = [group[0].sighting for group in groups]
    causes = {name: sighting.cause for sighting in sightings for name in sighting.other_causes}
    causes |= {sighting.cause: sighting.cause for sighting in sightings if sighting.cause}
    names: list[str | int] = [
        next((causes[name] for name in (*sighting.follows_from, sighting.cause) if name in causes), number)
        for number, sighting in enumerate(sightings)
    ]
    roots = _roots(groups)
    joined: dict[str | int, list[int]] = {}
    for number, root in enumerate(roots):
        joined.setdefault(names[root], []).append(number)

    def rank(number: int) -> tuple[bool, ...]:
        first = groups[number][0]
        lead = first.sighting
        return (
            not lead.proven,
            roots[number] != number,
            first.fingerprint not in known,
            not lead.is_at_a_moment,
        )

    return [
        [seen for number in sorted(same, key=rank) for seen in groups[number]] for same in joined.values()
    ]


def _roots(groups: list[Group]) -> list[int]:
    """Returns the group that began each group. What any run met with no such cause is a separate fault."""
    numbers = {
        (group[0].type, group[0].sighting.key, group[0].sighting.variant): n for n, group in enumerate(groups)
    }
    parents = {
        number: numbers.get((group[0].type, *cause), number)
        for number, group in enumerate(groups)
        if (cause := group[0].sighting.effect_of) and all(seen.sighting.effect_of for seen in group)
    }
    roots: dict[int, int] = {}
    for start in range(len(groups)):
        way, number = {start}, start
        # Two runs may each have met the other error first.
        while number not in roots and parents.get(number, number) not in way:
            way.add(number := parents[number])
        roots |= dict.fromkeys(way, roots.get(number, number))
    return [roots[number] for number in range(len(groups))]
