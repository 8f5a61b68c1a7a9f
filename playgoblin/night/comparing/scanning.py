"""Plays a tape on both builds until they have drifted apart, and notes where each edit first shows."""

import math
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field
from pathlib import Path

from playgoblin.night.comparing.blame import SURE, Blame, Suspects, blame
from playgoblin.night.comparing.builds import Builds
from playgoblin.night.comparing.edits import Edit, Edits
from playgoblin.night.comparing.mismatch import PLAYER, STATE_KINDS, Mismatch, Subject
from playgoblin.night.comparing.pair import Pair, opened_pair
from playgoblin.night.comparing.route import Route
from playgoblin.protocol.run import TAPE_FPS

LEAST_GAP_FRAMES, MOST_GAP_FRAMES = 6, 60
WORK_A_FRAME = 100
"""Readings may take so many microseconds for each frame between them."""
NOTED_WITHIN_FRAMES = 30
"""A run notes that a block has run up to so much later."""
MAX_CLOSE_LOOKS = 12
SHOWS_WITHIN_FRAMES = 5 * TAPE_FPS
"""How long a difference is followed, to see what a player notices of it."""
MAX_SEQUELS = 12
DRIFT_M, DRIFT_SUBJECTS = 0.25, 40
"""Two plays have drifted apart when their players are so far apart, or so much of their state differs."""


@dataclass
class Parting:
    """Where one cause first makes two plays differ."""

    route: Route
    last_frame: int
    """Of the reading before."""
    frame: int
    blames: list[Blame]
    """The best to tell comes first."""
    scene: str
    other_draws_from: int | None = None
    """The last reading at which both had drawn equally many random numbers, if they no longer have."""
    sequels: list[Mismatch] = field(default_factory=list)
    """What came to differ soon after."""
    folder: Path | None = None
    """The new build's run, once the parting has been seen again."""

    @property
    def mismatch(self) -> Mismatch:
        return self.blames[0].mismatch

    @property
    def edit(self) -> Edit | None:
        return self.blames[0].edit

    @property
    def cause(self) -> Hashable:
        return cause_of(self.blames[0])


@dataclass
class Scan:
    partings: list[Parting] = field(default_factory=list)
    frames: int = 0
    """For how long the builds were compared."""
    ran: set[Edit] = field(default_factory=set)
    """The edits that ran while they were in step."""


def cause_of(blamed: Blame) -> Hashable:
    """With no edit to blame, the differences of one owner count as one."""
    return blamed.edit.place if blamed.edit else blamed.mismatch.subject.sort.owner


def scan(
    builds: Builds,
    route: Route,
    noise: Collection[Subject],
    explained: Collection[Hashable],
    is_time_up: Callable[[], bool],
) -> Scan:
    """Leaves out the sorts of subject in `noise`. Ends early once each edit has shown, or is `explained`."""
    with opened_pair(builds, route) as pair:
        return _Scanner(pair, builds.edits, route, noise, explained).run(is_time_up)


def first_frame_to_read(route: Route, edits: Edits) -> float:
    """Nothing can differ before an edit has run. Infinite if none does."""
    if not (edits.are_known and route.first_ran and edits.listed) or not all(
        edit.new_blocks for edit in edits.listed
    ):
        return 0
    frames = (route.first_ran.get(block, math.inf) for edit in edits.listed for block in edit.new_blocks)
    return max(0, min(frames) - NOTED_WITHIN_FRAMES)


class _Scanner:
    def __init__(
        self,
        pair: Pair,
        edits: Edits,
        route: Route,
        noise: Collection[Subject],
        explained: Collection[Hashable],
    ) -> None:
        self._pair, self._edits, self._route = pair, edits, route
        self._unexplained = {edit.place for edit in edits.listed}.difference(explained)
        self._explained = explained
        self._scan = Scan()
        self._masked = set(noise)
        self._spread: set[Subject] = set()
        """The state that has come to differ in play."""
        self._has_drifted = False
        self._have_run: dict[Edit, None] = {}
        self._data = [edit for edit in edits.listed if not edit.is_code]
        self._code = [edit for edit in edits.listed if edit.is_code]
        self._other_draws_from: int | None = None
        arrivals = (route.arrival_at(edit) for edit in self._code if edit.place in self._unexplained)
        self._arrivals = sorted({frame for frame in arrivals if frame is not None})[:MAX_CLOSE_LOOKS]

    def run(self, is_time_up: Callable[[], bool]) -> Scan:
        last, end = 0, self._route.tape.frames
        frame = int(min(end, max(1, first_frame_to_read(self._route, self._edits))))
        while True:
            self._read(last, frame)
            if frame >= end or self._pair.has_ended or self._is_done(frame):
                return self._scan
            # The way to an edit is paid for, and the look at it costs little.
            if is_time_up() and self._next_near_an_edit(frame) > frame + 1:
                return self._scan
            work = max(self._pair.old.view.work, self._pair.new.view.work)
            gap = min(max(LEAST_GAP_FRAMES, work // WORK_A_FRAME), MOST_GAP_FRAMES)
            last, frame = frame, min(end, frame + gap, self._next_near_an_edit(frame))

    def _next_near_an_edit(self, frame: int) -> int:
        """Where an edit first runs every frame is read, since what it does may be undone in the next."""
        for noted in self._arrivals:
            if frame < noted + 1:
                return max(frame + 1, noted - NOTED_WITHIN_FRAMES)
        return self._route.tape.frames

    def _is_done(self, frame: int) -> bool:
        partings = self._scan.partings
        is_following = partings and partings[-1].cause not in self._explained
        if is_following and frame - partings[-1].frame < SHOWS_WITHIN_FRAMES and not self._has_drifted:
            return False
        return self._has_drifted or bool(partings and self._edits.listed and not self._unexplained)

    def _read(self, last: int, frame: int) -> None:
        mismatches = self._pair.read_at(frame)
        old, new = self._pair.old.view, self._pair.new.view
        if old.draws != new.draws and self._other_draws_from is None:
            self._other_draws_from = last
        suspects = self._suspects()
        self._scan.frames, self._scan.ran = frame, set(self._have_run)
        if fresh := [mismatch for mismatch in mismatches if mismatch.subject.sort not in self._masked]:
            self._sort_out(blame(fresh, suspects), last, frame)
            self._masked.update(mismatch.subject.sort for mismatch in fresh)
            self._spread.update(
                mismatch.subject.sort
                for mismatch in fresh
                if mismatch.subject.kind in STATE_KINDS and not mismatch.is_initial
            )
        self._has_drifted = len(self._spread) > DRIFT_SUBJECTS or any(map(_is_drift, mismatches))

    def _suspects(self) -> Suspects:
        old, new = self._pair.old.view.ran, self._pair.new.view.ran
        ran = (
            [edit for edit in self._code if old & edit.old_blocks or new & edit.new_blocks]
            if old or new
            else []
        )
        first = [edit for edit in ran if edit not in self._have_run]
        earlier = [edit for edit in reversed(self._have_run) if edit not in ran]
        for edit in ran:
            self._have_run.pop(edit, None)
            self._have_run[edit] = None
        return Suspects(self._data, first, ran, earlier)

    def _sort_out(self, blames: list[Blame], last: int, frame: int) -> None:
        """Makes a parting of each new cause. The rest follows from an earlier one."""
        partings = self._scan.partings
        known = {parting.cause: parting for parting in partings}
        for blamed in blames:
            if (cause := cause_of(blamed)) not in known and self._stands_alone(blamed, frame):
                scene = self._pair.new.view.last_state.scene or self._pair.new.view.state.scene
                known[cause] = Parting(self._route, last, frame, [], scene, self._other_draws_from)
                partings.append(known[cause])
                self._unexplained.discard(cause)
            parting = known.get(cause, partings[-1])
            if parting.frame == frame:
                parting.blames.append(blamed)
                continue
            is_in_time = frame - parting.frame <= SHOWS_WITHIN_FRAMES or parting.mismatch.is_initial
            if is_in_time and len(parting.sequels) < MAX_SEQUELS:
                parting.sequels.append(blamed.mismatch)

    def _stands_alone(self, blamed: Blame, frame: int) -> bool:
        """Whether no difference so far is likely to have led to it."""
        partings = self._scan.partings
        if not partings:
            return True
        if blamed.edit and blamed.points >= SURE and blamed.is_tied:
            return True
        has_state_differed = any(
            one.mismatch.subject.kind in STATE_KINDS for parting in partings for one in parting.blames
        )
        return not (has_state_differed or self._spread) and partings[-1].frame < frame


def _is_drift(mismatch: Mismatch) -> bool:
    if mismatch.subject == PLAYER and isinstance(mismatch.old, tuple) and isinstance(mismatch.new, tuple):
        return math.dist(mismatch.old, mismatch.new) > DRIFT_M
    return mismatch.subject.is_the_course
