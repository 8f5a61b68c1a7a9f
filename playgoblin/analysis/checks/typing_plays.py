"""The law that typing is only typing: letters that go into a text field also move the player."""

from collections.abc import Iterator

from playgoblin.analysis.checks._laws import by_probe, was_tested
from playgoblin.analysis.checks.base import Check, Sighting
from playgoblin.analysis.derived.laws.provisions import if_meant, is_meant
from playgoblin.analysis.derived.laws.readings import steered_m, tests_of
from playgoblin.analysis.derived.words import short_name, without_instance_ids
from playgoblin.config import Config
from playgoblin.protocol.run import Run

LAW = "typing_plays"


def find(run: Run, config: Config) -> Iterator[Sighting]:
    for event in tests_of(run, LAW):
        field = without_instance_ids(short_name(event.data.subject))
        if (metres := steered_m(event.data)) and not is_meant(config, field):
            yield Sighting(
                severity="medium",
                title=f"Typing into `{field}` also moves the player",
                detail=f"The letters of the keys that move went into the field, and the player went "
                f"{metres:.1f} m and back. {if_meant(field)}",
                events=[event],
                key=field,
                proven=True,
            )


CHECK = Check(
    LAW,
    "Law: typing is only typing",
    find,
    (was_tested(LAW, "a text field beside a player that letters move"),),
    is_a_law=True,
    replay=by_probe(LAW),
)
