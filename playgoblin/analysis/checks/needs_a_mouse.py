"""The law that menus work without a mouse: other pages take keys or a pad, and this one does not."""

from collections.abc import Iterator

from playgoblin.analysis.checks._laws import by_probe
from playgoblin.analysis.checks.base import Check, Need, Sighting
from playgoblin.analysis.derived.laws.provisions import if_meant, is_meant
from playgoblin.analysis.derived.words import plural, without_instance_ids
from playgoblin.config import Config
from playgoblin.protocol.events import PageTested
from playgoblin.protocol.run import Run

LAW = "needs_a_mouse"
PAGES_OF_A_HABIT = 2
"""One page with a focus may have come with a template, in a game for the mouse."""
SCRIPTS_OF_A_HABIT = 3
"""If so many of the maker's own give the focus, the menus are for keys, though play takes the mouse."""
_LAYOUTS = ("Container", "Control", "Panel", "CanvasLayer", "Box")
"""How the names end that an engine gives to the nodes around buttons."""


def find(run: Run, config: Config) -> Iterator[Sighting]:
    scripts = len(run.code.scripts_that_use("focus")) if run.code else 0
    for event in run.of(PageTested):
        test, page = event.data, name_of_page(event.data.buttons)
        # Where the only button leads back, a key that does so is enough.
        is_usable = test.takes_keys or (test.can_be_left and len(test.buttons) == 1)
        has_a_pad = not {"pad", "axis"}.isdisjoint(test.devices)
        is_for_the_mouse = "mouse" in test.devices and not has_a_pad and scripts < SCRIPTS_OF_A_HABIT
        others = max(test.pages_with_focus, scripts)
        if is_usable or is_for_the_mouse or is_meant(config, page):
            continue
        outcome = "cannot use its buttons" if test.can_be_left else "cannot leave it"
        yield Sighting(
            severity="low" if test.can_be_left else "medium",
            title=f"Nothing has the focus on the page `{page}`, so keys and gamepads {outcome}",
            detail=f"The arrows and the keys that accept did nothing there. The game gives the focus to a "
            f"button on {plural(others, 'other page')}. {if_meant(page)}",
            events=[event],
            began=test.since,
            key=page,
            proven=has_a_pad or (bool(test.devices) and others >= PAGES_OF_A_HABIT),
        )


def name_of_page(buttons: list[str]) -> str:
    """Names the nearest node above all those buttons that the maker has named."""
    above = [without_instance_ids(path).split("/")[:-1] for path in buttons]
    shared = []
    for names in zip(*above, strict=False):
        if len(set(names)) > 1:
            break
        shared.append(names[0])
    named = [name for name in shared if name and not name.rstrip("0123456789").endswith(_LAYOUTS)]
    return named[-1] if named else "menu"


CHECK = Check(
    LAW,
    "Law: menus work without a mouse",
    find,
    (Need("menus that take keys", lambda run: bool(run.of(PageTested))),),
    is_a_law=True,
    replay=by_probe(LAW),
)
