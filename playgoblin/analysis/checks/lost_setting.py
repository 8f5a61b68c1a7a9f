"""An option that was changed shows its old value again."""

from collections.abc import Iterator
from itertools import pairwise

from playgoblin.analysis.checks.base import Check, Need, ReplayPolicy, Sighting, where_it_showed
from playgoblin.analysis.derived.aim import Aim
from playgoblin.analysis.derived.options import (
    ALIKE,
    CAPTION,
    SETTLE_S,
    Stay,
    options_in_save,
    stays_of_options,
    was_meant_to_last,
)
from playgoblin.analysis.derived.words import one_line
from playgoblin.config import Config
from playgoblin.protocol.events import OptionValue
from playgoblin.protocol.run import Run


def find(run: Run, config: Config) -> Iterator[Sighting]:
    stays = stays_of_options(run)
    for name, option_stays in stays.items():
        for before, after in pairwise(option_stays):
            is_back = abs(before.last - before.first) > 2 * ALIKE > 2 * abs(after.first - before.first)
            if is_back and was_meant_to_last(run, before, after.shown.t):
                yield _sighting(name, after, "when its screen is opened again", before.last)
                break
    left = {name: values for name, values in options_in_save(run.folder).items() if stays.get(name)}
    kept = [name for name, (_, new) in left.items() if abs(stays[name][0].first - new) < ALIKE]
    # A game that keeps none of them has chosen so.
    for name, (old, new) in left.items() if kept else ():
        if abs(stays[name][0].first - old) < ALIKE:
            yield _sighting(name, stays[name][0], "after a restart, where others are kept", new)


def _sighting(name: str, stay: Stay, when: str, wanted: float) -> Sighting:
    key, _, caption = name.partition(CAPTION)
    return Sighting(
        severity="medium",
        title=f"The option “{one_line(stay.shown.detail, 50)}” shows its old value {when}",
        detail=f"{stay.shown.data.path} was at {wanted:.0%} of its range, then showed {stay.first:.0%}.",
        events=[stay.shown],
        key=key,
        variant=caption,
        proven=True,
    )


def _aim(run: Run, sighting: Sighting) -> Aim:
    return where_it_showed(run, sighting, run_on_s=SETTLE_S)


CHECK = Check(
    "lost_setting",
    "Settings",
    find,
    (Need("an option on screen", lambda run: bool(run.of(OptionValue))),),
    is_wanted=lambda config: False,
    replay=ReplayPolicy(aim=_aim),
)
