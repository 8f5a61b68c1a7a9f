"""Finds the fewest steps that still show a parting, and the very frame in which it begins."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import msgspec

from playgoblin.errors import GoblinError, StoppedError
from playgoblin.night.comparing.builds import Builds
from playgoblin.night.comparing.confirming import LINGER_FRAMES, beyond_chance
from playgoblin.night.comparing.mismatch import Mismatch
from playgoblin.night.comparing.pair import Pair, opened_pair
from playgoblin.night.comparing.route import Route
from playgoblin.night.comparing.scanning import (
    LEAST_GAP_FRAMES,
    MAX_SEQUELS,
    MOST_GAP_FRAMES,
    SHOWS_WITHIN_FRAMES,
    Parting,
)
from playgoblin.night.comparing.shots import PictureParting, draw_at, shots_of
from playgoblin.proof.cuts import with_cuts
from playgoblin.proof.needed_steps import only_needed_steps
from playgoblin.proof.shorten import CUTS_OF_A_ROUTE, SHORT_ROUTE_S
from playgoblin.protocol.events import CLICK
from playgoblin.protocol.messages import LinkClosedError
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import TAPE_FPS, Run
from playgoblin.protocol.tape import Tape

MAX_TRIES, MAX_DRAWN_TRIES = 30, 8
"""Each is two launches."""
USUALLY_NEEDED = 2
"""Presses before the last. A difference mostly shows as soon as its edit runs, so the tries are bold."""
LATE_FRAMES = 30
"""On a shorter tape, a difference may come so much later after the last input."""


@dataclass(frozen=True)
class _Way:
    parting: Parting
    run: Run
    """The new build's."""

    @property
    def moment(self) -> float:
        return self.parting.frame / TAPE_FPS

    @property
    def told_until(self) -> float:
        return self.moment

    @property
    def tape(self) -> Tape:
        return Tape.of(self.run, self.moment)


def shortened(builds: Builds, parting: Parting, is_time_up: Callable[[], bool]) -> Parting:
    """Gives a parting of the same cause and subject, or this one itself where no better is found in time.

    A way that was found in time is still read at every frame.
    """
    if parting.folder is None or is_time_up():
        return parting
    with suppress(GoblinError, StoppedError):
        short = _Shortener(builds, parting, is_time_up).shortest(_Way(parting, read_run(parting.folder)))
        if isinstance(short, PictureParting):
            return short
        for way in (parting,) if short is parting else (short, parting):
            if (exact := _exact(builds, way)) and (way is parting or _is_no_chance(builds, exact, parting)):
                return exact
    return parting


class _Shortener:
    def __init__(self, builds: Builds, parting: Parting, is_time_up: Callable[[], bool]) -> None:
        self._builds, self._parting, self._is_time_up = builds, parting, is_time_up
        self._tries_left = MAX_DRAWN_TRIES if isinstance(parting, PictureParting) else MAX_TRIES

    def shortest(self, way: _Way) -> Parting:
        way = only_needed_steps(self._attempt, way, self._may_try, USUALLY_NEEDED)
        if way.moment > SHORT_ROUTE_S:
            cut = with_cuts(self._attempt, way, self._may_try, CUTS_OF_A_ROUTE)
            # A cut can make a step needless.
            way = way if cut is way else only_needed_steps(self._attempt, cut, self._may_try, USUALLY_NEEDED)
        return way.parting

    def _may_try(self) -> bool:
        return self._tries_left > 0 and not self._is_time_up()

    def _attempt(self, _: _Way, tape: Tape) -> _Way | None:
        self._tries_left -= 1
        builds, wanted = self._builds, self._parting
        route = wanted.route.with_tape(replace(tape, cues=dict(tape.cues), skips_misses=True))
        with suppress(GoblinError):
            if isinstance(wanted, PictureParting):
                found = _drawn(builds, wanted, route)
            else:
                end = tape.frames
                near = range(end - MOST_GAP_FRAMES, end + LATE_FRAMES + 1, LEAST_GAP_FRAMES)
                found = _read(builds, wanted, route, near)
            if found and found.folder:
                run = read_run(found.folder)
                played = Tape.of(run, found.frame / TAPE_FPS)
                return _Way(replace(found, route=route.with_tape(played)), run)
        return None


def _exact(builds: Builds, parting: Parting) -> Parting | None:
    first = max(parting.last_frame, parting.frame - MOST_GAP_FRAMES)
    return _read(builds, parting, parting.route, range(first, parting.frame + 1), follows=True)


def _is_no_chance(builds: Builds, short: Parting, parting: Parting) -> bool:
    """Another tape may make the builds draw unequally many random numbers, where the first did not."""
    return short.mismatch.outcome == parting.mismatch.outcome or beyond_chance(builds, short) is not None


def _read(
    builds: Builds, wanted: Parting, route: Route, near: Sequence[int], *, follows: bool = False
) -> Parting | None:
    """Looks for the parting at those frames, and now and then before them."""
    early = range(near[0] - MOST_GAP_FRAMES, 0, -MOST_GAP_FRAMES)
    with opened_pair(builds, route) as pair:
        found = _first_reading(pair, wanted, route, [*reversed(early), *(at for at in near if at > 0)])
        if found is None:
            return None
        if follows:
            found.sequels = _sequels(pair, wanted, found)
        _linger(pair, found.frame)
    return replace(found, folder=pair.new.plan.folder)


def _first_reading(pair: Pair, wanted: Parting, route: Route, frames: Sequence[int]) -> Parting | None:
    """Heeds only the parting's own subjects, which are known to be no noise."""
    old, new, edit, sort = pair.old.view, pair.new.view, wanted.edit, wanted.mismatch.subject.sort
    has_run = edit is None or not edit.is_code
    last, other_draws_from = 0, None
    for frame in frames:
        _play_to(pair, route.tape, frame)
        mismatches = pair.read_at(frame)
        if edit and (old.ran & edit.old_blocks or new.ran & edit.new_blocks):
            has_run = True
        if old.draws != new.draws and other_draws_from is None:
            other_draws_from = last
        by_sort = {mismatch.subject.sort: mismatch for mismatch in reversed(mismatches)}
        if sort in by_sort:
            blames = [
                replace(blamed, mismatch=mismatch)
                for blamed in wanted.blames
                if (mismatch := by_sort.pop(blamed.mismatch.subject.sort, None))
            ]
            scene = new.last_state.scene or new.state.scene
            found = Parting(route, last, frame, blames, scene, other_draws_from, wanted.sequels)
            return found if has_run else None
        if pair.has_ended:
            break
        last = frame
    return None


def _sequels(pair: Pair, wanted: Parting, found: Parting) -> list[Mismatch]:
    """Reads on, for those of the first parting's other mismatches that come on this tape too."""
    known = [*(blamed.mismatch for blamed in wanted.blames), *wanted.sequels]
    awaited = {mismatch.subject.sort for mismatch in known}
    awaited -= {blamed.mismatch.subject.sort for blamed in found.blames}
    sequels, frame = list[Mismatch](), found.frame
    while awaited and not pair.has_ended and frame < found.frame + SHOWS_WITHIN_FRAMES:
        frame += LEAST_GAP_FRAMES
        for mismatch in pair.read_at(frame):
            if mismatch.subject.sort in awaited:
                awaited.remove(mismatch.subject.sort)
                sequels.append(mismatch)
    if found.mismatch.is_initial:  # What follows from it may lie anywhere along the first tape.
        sequels += [mismatch for mismatch in wanted.sequels if mismatch.subject.sort in awaited]
    return sequels[:MAX_SEQUELS]


def _drawn(builds: Builds, wanted: PictureParting, route: Route) -> Parting | None:
    frame = route.tape.frames
    with opened_pair(builds, route, display=builds.display) as pair:
        _play_to(pair, route.tape, frame)
        draw_at(pair, frame)
        scene = pair.new.game.state.scene
        _linger(pair, frame)
    if (shots := shots_of(pair).get(frame)) and wanted.is_shown_by(shots):
        return replace(wanted, last_frame=frame - 1, frame=frame, scene=scene, folder=pair.new.plan.folder)
    return None


def _play_to(pair: Pair, tape: Tape, frame: int) -> None:
    """Takes out of the tape, for both builds, each click on the way that would miss its button."""
    with suppress(LinkClosedError):
        for at in _aimed_clicks(tape, pair.new.game.state.frame, frame):
            pair.new.play_to(at)
            cue = tape.cues[at]
            if cue.input and pair.new.game.screen().aimed_at != cue.button:
                hold = [name for name in cue.input.hold if name != CLICK]
                tape.cues[at] = replace(cue, input=msgspec.structs.replace(cue.input, hold=hold), button="")


def _aimed_clicks(tape: Tape, start: int, end: int) -> Iterator[int]:
    for frame, cue in sorted(tape.cues.items()) if tape.skips_misses else ():
        if start <= frame < end and cue.button and cue.input and not cue.input.pointer:
            yield frame


def _linger(pair: Pair, frame: int) -> None:
    with suppress(LinkClosedError):
        pair.new.play_to(frame + LINGER_FRAMES)
