"""Makes one finding of the sightings that are the same fault."""

import math
from collections.abc import Iterable, Sequence

from playgoblin.analysis.checks.base import SEVERITIES, Sighting
from playgoblin.analysis.derived.words import short_name, without_instance_ids
from playgoblin.analysis.findings.folding import Group, by_cause
from playgoblin.analysis.findings.identity import Identity, digest, pair_up
from playgoblin.analysis.findings.model import Finding
from playgoblin.analysis.findings.moves import Moves
from playgoblin.analysis.findings.nearby import Nearby, Vicinity
from playgoblin.analysis.findings.occurrence import Occurrence
from playgoblin.analysis.findings.original import original_fingerprints

MAX_EVIDENCE_RUNS = 3
MAX_IDENTITIES = 20
MAX_OTHERS = 10
ID_GRID_M = 4.0


def merge(
    occurrences: Iterable[Occurrence],
    radius_m: float,
    earlier: Sequence[Finding] = (),
    moves: Moves | None = None,
) -> list[Finding]:
    """Makes findings of occurrences, whatever their order. Ids are inherited from `earlier`."""
    keyed: dict[tuple[str, str, str], Group] = {}
    placed: dict[tuple[str, str], Group] = {}
    for seen in sorted(occurrences, key=lambda seen: seen.precedence):
        if key := seen.merge_key:
            keyed.setdefault(key, []).append(seen)
        else:
            placed.setdefault((seen.type, seen.scene), []).append(seen)
    groups = [group for _, group in sorted(keyed.items(), key=lambda item: _natural(item[0]))]
    for _, same_scene in sorted(placed.items()):
        groups += _by_place(same_scene, radius_m)
    groups = by_cause(groups, {finding.fingerprint for finding in earlier})
    identities = [[seen.identity for seen in group[:MAX_IDENTITIES]] for group in groups] if earlier else []
    heirs = pair_up(identities, [Identity.of(finding) for finding in earlier], radius_m)
    heirs |= _by_other_effects(groups, earlier, heirs)
    moves, taken = moves or Moves(), set(heirs.values())
    heirs |= moves.pair(
        {index: group[0] for index, group in enumerate(groups) if index not in heirs},
        {number: old for number, old in enumerate(earlier) if number not in taken},
    )
    ids = _FreeIds({finding.id for finding in earlier})
    olds = (earlier[heirs[index]] if index in heirs else None for index in range(len(groups)))
    return [
        _finding(group, old.id if old else ids.take(group[0]), old, moves)
        for group, old in zip(groups, olds, strict=True)
    ]


def _by_other_effects(
    groups: list[Group], earlier: Sequence[Finding], heirs: dict[int, int]
) -> dict[int, int]:
    """Pairs the groups that are left, where a cause shows itself tonight in another way than before."""
    taken = set(heirs.values())
    free = {
        fingerprint: number
        for number, old in enumerate(earlier)
        if number not in taken
        for fingerprint in (old.fingerprint, *old.other_fingerprints)
        if fingerprint
    }
    pairs: dict[int, int] = {}
    for index, group in enumerate(groups if free else ()):
        olds = (free.get(seen.fingerprint) for seen in group if index not in heirs)
        if (
            old := next((number for number in olds if number is not None and number not in taken), None)
        ) is not None:
            pairs[index] = old
            taken.add(old)
    return pairs


def _other_fingerprints(group: Group, old: Finding | None) -> list[str]:
    """Lists a group's other fingerprints. Earlier nights' come first, since a filed issue has one of them."""
    tonight = {(seen.type, seen.sighting.key): seen for seen in group if seen.sighting.key}
    before = [old.fingerprint, *old.other_fingerprints] if old else []
    known = dict.fromkeys([*before, *sorted(seen.fingerprint for seen in tonight.values())])
    return [fingerprint for fingerprint in known if fingerprint and fingerprint != group[0].fingerprint][
        :MAX_IDENTITIES
    ]


def _detail(group: Group) -> str:
    first = group[0].sighting
    others = {
        (seen.sighting.key, seen.sighting.variant): _in_brief(seen.sighting)
        for seen in reversed(group)
        if seen.sighting.key != first.key
    }
    titles = sorted(set(others.values()) - {_in_brief(first)})
    if not titles:
        return first.detail
    more = f"; and {len(titles) - MAX_OTHERS} more" if len(titles) > MAX_OTHERS else ""
    return f"{first.detail}\nThe same cause also gives: {'; '.join(titles[:MAX_OTHERS])}{more}"


def _in_brief(sighting: Sighting) -> str:
    title, place = without_instance_ids(sighting.title), sighting.place
    return f"{title} ({short_name(place.file)}:{place.line})" if place and sighting.is_at_a_moment else title


def _natural(key: tuple[str, str, str]) -> tuple[str, str, int, str]:
    return key[0], key[1], len(key[2]), key[2]


def _by_place(occurrences: Group, radius_m: float) -> list[Group]:
    """Puts each occurrence in the nearest group whose first sighting is within reach, in three dimensions."""
    if len(occurrences) == 1:
        return [occurrences]
    places = [seen.sighting.position or (0, 0, 0) for seen in occurrences]
    radii = [max(radius_m, seen.sighting.radius_m) for seen in occurrences]
    nearby = Nearby(list(map(Vicinity, places, radii)))
    groups: list[Group] = []
    nearest: dict[int, tuple[float, int]] = {}
    for index, seen in enumerate(occurrences):
        if index not in nearest:
            groups.append([])
            for other in nearby.of(index):
                apart = math.dist(places[index], places[other])
                if apart <= radii[index] or apart <= radii[other]:
                    offer = apart, len(groups) - 1
                    nearest[other] = min(offer, nearest.get(other, offer))
        groups[nearest[index][1]].append(seen)
    return groups


class _FreeIds:
    def __init__(self, taken: set[str]) -> None:
        self._taken = taken
        self._numbers: dict[str, int] = {}
        """The last that was tried for each identity, which thousands of findings may share."""

    def take(self, first: Occurrence) -> str:
        cell = [round(part / ID_GRID_M) for part in first.sighting.position or ()]
        identity = f"{first.type}|{first.sighting.key or [first.scene, cell]}"
        while True:
            number = self._numbers[identity] = self._numbers.get(identity, 0) + 1
            if (name := digest(f"{identity}|{number}" if number > 1 else identity)) not in self._taken:
                self._taken.add(name)
                return name


def _finding(group: Group, finding_id: str, old: Finding | None, moves: Moves) -> Finding:
    first, sighting = group[0], group[0].sighting
    explored = sum(seen.sighting.count for seen in group if seen.exploring)
    repeats = [seen.sighting.proven_by_repeats for seen in group if seen.sighting.proven_by_repeats]
    shown = group[:MAX_EVIDENCE_RUNS]
    if not any(seen.pictures for seen in shown):
        shown += [seen for seen in group if seen.pictures][:1]
    return Finding(
        id=finding_id,
        type=first.type,
        severity=min((seen.sighting.severity for seen in group), key=SEVERITIES.index),
        confirmed=sighting.proven or explored >= min(repeats, default=math.inf),
        fault="bot" if sighting.bot_fault else "game",
        title=without_instance_ids(sighting.title),
        detail=_detail(group),
        scene=first.scene,
        position=sighting.position,
        engine_position=sighting.position and first.axes.to_engine(sighting.position),
        engine_unit=first.axes.unit,
        occurrences=explored or sighting.count,
        runs=list(dict.fromkeys(seen.run for seen in group)),
        inputs_before=first.inputs,
        variables_before=first.variables,
        stack=list(sighting.stack),
        evidence=[item for seen in shown for item in seen.evidence()],
        fingerprint=first.fingerprint,
        variant=sighting.variant,
        radius_m=sighting.radius_m,
        proven_by_replays=sighting.proven_by_replays,
        source=next(filter(None, (seen.sighting.source for seen in group)), None),
        original_fingerprints=original_fingerprints(group),
        other_fingerprints=_other_fingerprints(group, old),
        site=moves.site_of(sighting.place),
    )


def rank(finding: Finding) -> tuple[bool, bool, int, int, int, str]:
    severity = SEVERITIES.index(finding.severity)
    is_bots = finding.fault == "bot"
    return is_bots, not finding.confirmed, severity, -len(finding.runs), -finding.occurrences, finding.id
