"""The game stops answering input or stays paused, a death shuts the way on, or progress stops."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from playgoblin.analysis.checks._laws import by_probe
from playgoblin.analysis.checks._shared import in_scene
from playgoblin.analysis.checks.base import Check, ReplayPolicy, Sighting, where_it_showed
from playgoblin.analysis.derived.aim import Aim, approach_to
from playgoblin.analysis.derived.endings import sounds_like_an_ending
from playgoblin.analysis.derived.game_events import event_from, stays
from playgoblin.analysis.derived.laws.deaths import death_at
from playgoblin.analysis.derived.laws.readings import LEFT_PAUSED, PRESSED, tests_of
from playgoblin.analysis.derived.words import one_line, short_name
from playgoblin.config import Config
from playgoblin.protocol.events import (
    CLICK,
    NO_ANSWER_TEST_S,
    Click,
    CodeReached,
    Event,
    Input,
    LawTested,
    NoAnswer,
    PlayerFound,
    PlayerLost,
    WayTested,
)
from playgoblin.protocol.run import Run

PARTS = 4
"""Input must be given in each of so many parts of the wait."""
PLACE_M = 4.0
LEAD_S = 2.0
WAITED_BEFORE_S = 10.0
"""The pilot may notice so much later that the screen stands still."""
STAYS_PAUSED = "left paused"
LEFT_WITHIN_S = 5.0
"""Of the click that left the pause menu."""
LOCKED_WITHIN_S = 2.0
"""Of the player's last step. The press that locks the game may come after it."""


def find(run: Run, config: Config) -> Iterator[Sighting]:
    yield from _left_paused(run)
    yield from _frozen(run)
    yield from _shut_out(run)
    if config.checks.progress_events:
        yield from _without_progress(run, config)


def _left_paused(run: Run) -> Iterator[Sighting]:
    for event in tests_of(run, LEFT_PAUSED)[:1]:
        began = event.data.times[0]
        presses = [one.data.hold for one in run.between(Input, began - LEFT_WITHIN_S, began) if one.data.hold]
        clicks = run.between(Click, began - LEFT_WITHIN_S, began) if presses[-1:] == [[CLICK]] else []
        way_out = f"“{one_line(clicks[-1].detail, 40)}”" if clicks else "Closing the pause menu"
        left = "Its buttons do nothing" if event.data.subject else "Nothing says so, and play does not go on"
        detail = f"The menu has gone, and this screen ran before the pause. {left}."
        if PRESSED in event.data.steps:
            detail = "It should lead away from this page, and neither a wait nor another click gets there."
        yield Sighting(
            severity="high",
            title=f"{way_out} leaves the game paused {in_scene(event.scene)}",
            detail=detail,
            events=[event, *clicks[-1:]],
            key=f"{STAYS_PAUSED}|{event.scene}",
            cause=STAYS_PAUSED,
            proven=True,
        )


def _frozen(run: Run) -> Iterator[Sighting]:
    for event in run.of(NoAnswer):
        test, wait = event.data, "" if event.data.has_buttons else _endless_wait(run, event)
        doubt = "" if wait else _doubt(run, event)
        may_be_frozen = wait or test.had_answered or not test.texts
        if may_be_frozen and not sounds_like_an_ending(short_name(event.scene)):
            yield Sighting(
                severity="high",
                title=f"The game stops answering input {in_scene(event.scene)}",
                detail=f"{test.tries} presses, of every input, changed nothing. {wait or doubt}".strip(),
                events=[event],
                position=event.pos,
                began=test.since,
                told_on_s=LOCKED_WITHIN_S / 4,
                key="" if event.pos else f"no answer|{event.scene}",
                radius_m=PLACE_M,
                proven=not doubt,
                follows_from=[STAYS_PAUSED] if test.paused else [],
            )


def _endless_wait(run: Run, event: Event[NoAnswer]) -> str:
    """Names a line that began to wait about then, and whose function has never gone on."""
    since = event.data.since - WAITED_BEFORE_S
    lately = {block for reached in run.between(CodeReached, since, event.t) for block in reached.data.blocks}
    ever = {block for reached in run.of(CodeReached) for block in reached.data.blocks}
    for function in run.code.functions if run.code else ():
        resumed = (one for one in function.statements if one.opener in function.waits)
        for waiting in (function.statements[one.opener] for one in resumed if one.block not in ever):
            if waiting.block in lately and not sounds_like_an_ending(function.name):
                return f"{function.name} is still waiting at {short_name(function.script)}:{waiting.line}."
    return ""


def _shut_out(run: Run) -> Iterator[Sighting]:
    for event in run.of(WayTested):
        if not event.data.is_open and (death := death_at(run, event.data.since)):
            yield Sighting(
                severity="high",
                title=f"After a death, the way on is shut for good {in_scene(event.scene)}",
                detail=f"{death}, and the player was put back. Something now stands where it had walked, "
                f"and neither waiting nor any input opens it. {event.data.doubt}".strip(),
                events=[event],
                position=event.pos,
                began=event.data.since,
                radius_m=PLACE_M,
                proven=not event.data.doubt,
            )


def _doubt(run: Run, event: Event[NoAnswer]) -> str:
    test = event.data
    if test.texts:
        return f"It says “{one_line(test.texts[0], 80)}”, which may be an ending."
    if not test.had_answered:
        return "It never answered in this scene, which may be an ending."
    ran = {
        block
        for reached in run.between(CodeReached, test.since - LEAD_S, event.t)
        for block in reached.data.blocks
    }
    names = (
        function.name
        for function in (run.code.functions if run.code else ())
        if function.statements[0].block in ran
    )
    return next(
        (f"{name} ran then, so it may be an ending." for name in names if sounds_like_an_ending(name)), ""
    )


def _without_progress(run: Run, config: Config) -> Iterator[Sighting]:
    names, seconds = config.checks.progress_events, config.checks.softlock_seconds
    progress = run.named(*names)
    finishes = [event.t for event in run.named(config.perf.completion_event)]
    played_in = {event.scene for event in run.of(PlayerFound)}
    played_in |= {run.visits[visit].scene for visit in np.unique(run.track.visit).tolist()}
    for scene, arrived, left in stays(run):
        if played_in and scene not in played_in:
            continue  # A menu, or the credits.
        progress_here = [event for event in progress if event.scene == scene and arrived <= event.t <= left]
        for start, end in pairwise([arrived, *(event.t for event in progress_here), left]):
            # After a finish comes a screen of results, where nothing is meant to happen.
            until = next((t for t in finishes if arrived < t <= end and t >= start), end)
            began = next((t for t in _moments(start, until - seconds) if _is_played(run, t, seconds)), None)
            if began is None:
                continue
            last = [event for event in progress_here if event.t <= start][-1:]
            since = (
                f"The last {last[0].type} was at {start:.0f} s." if last else "None had come in this scene."
            )
            evidence = event_from(run, began + seconds)
            yield Sighting(
                severity="high",
                title=f"No progress for {seconds:g} s {in_scene(scene)}",
                detail=f"Despite input, no {' or '.join(names)} came for {until - start:.0f} s. {since}",
                events=[evidence if evidence.scene == scene else event_from(run, start), *last],
                position=run.position_at(began + seconds),
                began=start,
                key=scene,
                # Where none ever comes, a misspelt name or a bot that never got in is as likely.
                # With no player to go by, a scene that never had progress may be an ending.
                proven=any(played_in or event.scene == scene for event in progress),
            )
            break


def _moments(first: float, last: float) -> Iterator[float]:
    return (first + step for step in range(math.floor(last - first) + 1))


def _is_played(run: Run, start: float, seconds: float) -> bool:
    """Whether input was given all through that time.

    A game that plays itself, or a simulation, is taken to be trying all the time.
    """
    if run.start.source == "game" and not run.of(Input):
        return True
    if _is_player_gone(run, start + seconds):
        return False
    edges = [start + seconds * part / PARTS for part in range(PARTS + 1)]
    return all(
        any(event.data.hold for event in run.latest(Input, a, 1) + run.between(Input, a, b))
        for a, b in pairwise(edges)
    )


def _is_player_gone(run: Run, t: float) -> bool:
    lost, found = run.latest(PlayerLost, t, 1), run.latest(PlayerFound, t, 1)
    return bool(lost) and (not found or found[0].seq < lost[0].seq)


def _aim(run: Run, sighting: Sighting) -> Aim:
    if isinstance(test := sighting.events[0].data, WayTested):
        t = sighting.moment + LEAD_S
        return Aim(probe="way_on", t=t, approach=None, tape_end=t, sure_until=t - 2 * LEAD_S, is_tested=True)
    if isinstance(test, LawTested):
        return by_probe("left_paused").aim(run, sighting)
    if not isinstance(test, NoAnswer):
        return where_it_showed(run, sighting)
    t = min(sighting.moment + LOCKED_WITHIN_S, sighting.events[0].t)
    approach = approach_to(run, t, sighting.position)
    # The press that locks the game may have opened a menu, or come well after the last news.
    end = max(t, sighting.events[0].t - NO_ANSWER_TEST_S)
    aim = Aim(probe="freeze", t=t, approach=approach, tape_end=end, sure_until=sighting.moment - 1)
    return replace(aim, is_tested=True, test=test)


CHECK = Check(
    "softlock",
    "Softlocks",
    find,
    is_wanted=lambda config: bool(config.checks.progress_events),
    is_free_for=lambda run: run.start.source == "pilot",
    replay=ReplayPolicy(aim=_aim, shorten="never", needs_variables=True),
)
