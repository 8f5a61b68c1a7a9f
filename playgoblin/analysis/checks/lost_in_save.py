"""The law that a save holds the game: a load brings some of it back as it was saved, but not all."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from playgoblin.analysis.checks._laws import by_its_tape, by_probe
from playgoblin.analysis.checks.base import Check, Need, Sighting, Twin
from playgoblin.analysis.derived.aim import Aim
from playgoblin.analysis.derived.laws.courses import Course, Number, as_evidence, courses_of, reads_as
from playgoblin.analysis.derived.laws.launches import first_load, relaunch_of
from playgoblin.analysis.derived.laws.provisions import if_meant, is_meant
from playgoblin.analysis.derived.laws.readings import shown_in, tests_of, thing_name
from playgoblin.analysis.derived.laws.records import saved_records
from playgoblin.analysis.derived.options import is_of_settings
from playgoblin.analysis.derived.vocabulary import LOADS, RESUMES, SAVES, words
from playgoblin.analysis.derived.words import one_line
from playgoblin.config import Config
from playgoblin.protocol.events import CLICK_S, Click, Event, LawTested
from playgoblin.protocol.run import UNDER_A_FRAME_S, Run

LAW = "lost_in_save"
TAKEN = "taken|"
MAX_LOADS = 6
LOADED_WITHIN_S = 3.0
RESTS_S = 2.0
"""A number that changes more often, like a clock, is never quite what was saved."""


class _Fate(NamedTuple):
    """What became of one shown variable."""

    variable: Course
    """As it is after the load, perhaps in a new holder."""
    at_start: Number
    saved: Number
    left: Number
    loaded: Number
    t: float
    is_rebuilt: bool
    """Its holder is a new one."""


def find(run: Run, config: Config) -> Iterator[Sighting]:
    yield from _in_a_new_launch(run, config)
    yield from _records(run, config)
    yield from _in_the_world(run, config)
    keys = set()
    for save, load in _loads(run):
        fates = list(_fates(run, save, load))
        for fate in fates:
            if (kept := _witness(fate, fates, load.detail)) is None:
                continue
            name, (saved, loaded) = run.variables.shown(fate.variable.name, [fate.saved, fate.loaded])
            if not is_meant(config, name) and name not in keys:
                keys.add(name)
                other = run.variables.scrubber.variables.name(kept.variable.name)
                yield Sighting(
                    severity="high",
                    title=f"A load does not bring back `{name}`",
                    detail=f"It was {saved} at “{one_line(save.detail, 40)}”, and is {loaded} after "
                    f"“{one_line(load.detail, 40)}”, where `{other}` is as it was saved. {if_meant(name)}",
                    events=[as_evidence(run, fate.variable, fate.t), load, save],
                    twin=Twin(save.t - CLICK_S, "When it was saved"),
                    key=name,
                    proven=True,
                )


def _in_a_new_launch(run: Run, config: Config) -> Iterator[Sighting]:
    if (relaunch := relaunch_of(run)) is None:
        return
    for fate in relaunch.others:
        name, (saved, loaded) = run.variables.shown(fate.name, [fate.saved, fate.loaded])
        if fate.loaded == fate.at_start < fate.saved and not is_meant(config, name):
            other = run.variables.scrubber.variables.name(relaunch.kept.name)
            yield Sighting(
                severity="high",
                title=f"A load in a new launch does not bring back `{name}`",
                detail=f"It was {saved} after “{one_line(relaunch.saved_by.detail, 40)}”. Once the game is "
                f"started again, it is {loaded} after “{one_line(relaunch.load.detail, 40)}”, where "
                f"`{other}` is as it was. {if_meant(name)}",
                events=[as_evidence(run, fate.shown, fate.t), relaunch.load],
                key=name,
                proven=True,
            )


def _records(run: Run, config: Config) -> Iterator[Sighting]:
    for fate in saved_records(run):
        name, (saved, loaded) = run.variables.shown(fate.name, [fate.saved, fate.loaded])
        if reads_as(fate.at_start, fate.loaded) and not is_meant(config, name):
            yield Sighting(
                severity="medium",
                title=f"A new launch does not bring back `{name}`",
                detail=f"It had come to {saved}, and the code that saves it ran. Once the game is started "
                f"again, it shows {loaded}. {if_meant(name)}",
                events=[as_evidence(run, fate.shown, fate.t)],
                key=name,
                proven=True,
            )


def _in_the_world(run: Run, config: Config) -> Iterator[Sighting]:
    for event in tests_of(run, LAW):
        test = event.data
        name = test.label.partition(".")[0] or thing_name(test.subject)
        if test.counts.get("there") == [0, 1] and not is_meant(config, name):
            gain = "".join(f", though the screen still shows {row.values[0]}" for row in shown_in(test))
            yield Sighting(
                severity="medium",
                title=f"A load puts back a `{name}` that was taken",
                detail=f"It was taken before the save. After the load it can be taken again{gain}. "
                + if_meant(name),
                events=[event],
                position=event.pos,
                key=TAKEN + name,
                cause=TAKEN,
                proven=True,
            )


def _witness(lost: _Fate, fates: list[_Fate], label: str) -> _Fate | None:
    """Finds a variable that shows the save to have been loaded, if this one has not come back with it."""
    is_refilled = lost.loaded == lost.at_start > lost.saved
    if lost.loaded == lost.saved or lost.loaded not in (lost.at_start, lost.left) or is_refilled:
        return None
    kept = (fate for fate in fates if fate.loaded == fate.saved != fate.at_start)
    # Continue may also lead to the next level, and Load may find its slot empty.
    has_surely_loaded = lost.loaded != lost.left and RESUMES.isdisjoint(words(label))
    return next((one for one in kept if has_surely_loaded or one.is_rebuilt or one.left != one.saved), None)


def _loads(run: Run) -> list[tuple[Event[Click], Event[Click]]]:
    """Pairs each click that loads with the last one that saved."""
    pairs, save = [], None
    for click in run.of(Click) if run.variables else ():
        if SAVES.intersection(said := words(click.detail)):
            save = save if is_of_settings(click.data.path) else click
        elif save and LOADS.intersection(said) and click.data.wired is not False:
            pairs.append((save, click))
    return pairs[:MAX_LOADS]


def _fates(run: Run, save: Event[Click], load: Event[Click]) -> Iterator[_Fate]:
    courses, save_t, load_t = courses_of(run), save.t - CLICK_S, load.t - CLICK_S
    later = run.between(Click, load.t + UNDER_A_FRAME_S, load.t + LOADED_WITHIN_S)
    leaving = (click.t - CLICK_S for click in later if RESUMES.isdisjoint(words(click.detail)))
    until = min(next(leaving, load_t + LOADED_WITHIN_S), run.seconds)
    for variable in courses.variables:
        saved, at_start = variable.at(save_t), variable.values[0]
        is_at_rest = len(list(variable.changes(save_t - RESTS_S, save_t))) <= 1 and not variable.is_a_clock
        if saved is None or at_start is None or not is_at_rest or not (shown := courses.showing(variable)):
            continue
        held = (paths.get(variable.path) for paths in courses.of_holder.values())
        namesakes = [one for one in held if one and one.name == variable.name]
        now = [one for one in namesakes if one.at(until) is not None]
        if len(now) != 1 or sum(one.at(save_t) is not None for one in namesakes) != 1:
            continue
        left = [saved, *(value for _, value in variable.changes(save_t, load_t + UNDER_A_FRAME_S))][-1]
        # A new scene may have its first values for a moment, and play may go on at once.
        taken = list(now[0].changes(load_t + UNDER_A_FRAME_S, until))
        t, loaded = next((one for one in taken if one[1] == saved), taken[0] if taken else (until, left))
        if any(reads_as(loaded, value) for value in shown.around(t)):
            yield _Fate(now[0], at_start, saved, left, loaded, t, now[0] is not variable)


def _why_untested(key: str, faulty: Run, replay: Run, config: Config) -> str:
    fates = (fate for save, load in _loads(replay) for fate in _fates(replay, save, load))
    is_back = key.startswith(TAKEN) or any(
        one.variable.name == key and one.loaded == one.saved for one in fates
    )
    if relaunch := relaunch_of(replay):
        is_back = any(fate.name == key and fate.loaded == fate.saved for fate in relaunch.others)
    is_back |= any(fate.name == key for fate in saved_records(replay))
    return "" if is_back else f"no load was seen to bring back `{key}`"


def _aim(run: Run, sighting: Sighting) -> Aim:
    is_tested = isinstance(sighting.events[0].data, LawTested)
    return (by_probe("taken_things") if is_tested else _BY_TAPE).aim(run, sighting)


_BY_TAPE = by_its_tape(LOADED_WITHIN_S, _why_untested)
CHECK = Check(
    LAW,
    "Law: a save holds the game",
    find,
    (
        Need(
            "a click that saves, and a later one that loads",
            lambda run: bool(_loads(run) or first_load(run) or any(saved_records(run))),
        ),
    ),
    is_a_law=True,
    replay=replace(_BY_TAPE, aim=_aim),
)
