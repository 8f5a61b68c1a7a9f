"""Plays one tape on both builds at once, and reads them at the same frames."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from typing import TypeVar

import msgspec

from playgoblin.config import Expect
from playgoblin.engines.display import Display
from playgoblin.engines.launch import AS_REPLAY, RunPlan
from playgoblin.engines.playable import Playable
from playgoblin.engines.starts import unscrubbed_args
from playgoblin.errors import GoblinError, StoppedError
from playgoblin.night.comparing.builds import Builds
from playgoblin.night.comparing.contrast import Contrast, Respelling
from playgoblin.night.comparing.mismatch import Mismatch
from playgoblin.night.comparing.plain_readings import PlainReadings
from playgoblin.night.comparing.route import Route
from playgoblin.night.comparing.view import View
from playgoblin.protocol.events import Input
from playgoblin.protocol.messages import GetChanges, LinkClosedError
from playgoblin.session.launching import open_session
from playgoblin.session.session import Session

MAX_WATCHED_BLOCKS = 400
"""They go on a command line. Of the others, only the first run is known."""

Result = TypeVar("Result")


class Side:
    """One build, somewhere along the tape."""

    def __init__(self, game: Session, route: Route, plan: RunPlan) -> None:
        if not (game.supports("changes") or game.supports("variables")):
            raise GoblinError(f"the writer in {plan.game.name} does not read variables")
        self.game, self.plan = game, plan
        self.view = View(game.state)
        self._cues = route.tape.cues
        self._cue_frames = sorted(self._cues)
        self._held = Input(0)
        self._plain = None if game.supports("changes") else PlainReadings()
        self._blocks_told: set[int] = set()
        for learned in route.controls:
            game.log(learned.data, learned.detail)

    def play_to(self, frame: int) -> None:
        """Stops at the start of that frame, before its input."""
        game, cue_frames = self.game, self._cue_frames
        while (now := game.state.frame) < frame:
            if cue := self._cues.get(now):
                self._held = cue.input or self._held
                if cue.follow:
                    game.follow(cue.follow)
            later = bisect_left(cue_frames, now + 1)
            game.repeat(self._held, min([frame, *cue_frames[later : later + 1]]) - now)
            self._held = Input(now, self._held.hold, queued=self._held.queued)

    def read_at(self, frame: int) -> None:
        try:
            self.play_to(frame)
            changes = self._plain.read(self.game) if self._plain else self.game.ask(GetChanges())
        except LinkClosedError:
            self.view.has_ended = True
            return
        self.view.take(self.game.state, changes)
        self.view.ran |= (first_run := self.game.blocks_run - self._blocks_told)
        self._blocks_told |= first_run


class Pair:
    def __init__(self, builds: Builds, old: Side, new: Side, pool: ThreadPoolExecutor) -> None:
        self.old, self.new = old, new
        self._should_stop = builds.should_stop
        self._pool = pool
        without_places = _without_places(builds.old.game)
        self._contrast = Contrast(
            old.view,
            new.view,
            lambda text: builds.edits.renamed(without_places(text)),
            _without_places(builds.new.game),
        )

    @property
    def has_ended(self) -> bool:
        return self.old.view.has_ended or self.new.view.has_ended

    def both(self, act: Callable[[Side], Result]) -> tuple[Result, Result]:
        """Does it to the old build and the new at the same time."""
        old = self._pool.submit(act, self.old)
        new = act(self.new)
        return old.result(), new

    def read_at(self, frame: int) -> list[Mismatch]:
        """Plays on to that frame, and gives what has come to differ since the last reading."""
        self.both(lambda side: side.read_at(frame))
        if self._should_stop():
            raise StoppedError
        return self._contrast.update()


@contextmanager
def opened_pair(
    builds: Builds,
    route: Route,
    *,
    display: Display | None = None,
    flags: Mapping[str, object] | None = None,
    rules: Sequence[Expect] = (),
) -> Iterator[Pair]:
    """Launches both builds. Their run folders are finished once the block has been left.

    They record what `rules` need, in place of the settings' own. Raises GoblinError if one does not start.
    """
    builds = replace(builds, config=msgspec.structs.replace(builds.config, expect=tuple(rules)))
    if display is None:
        # A game that captures the mouse turns its view only where it has a display.
        display = builds.display if route.was_drawn and builds.new.game.captures_mouse() else "none"
    old_blocks = {block for edit in builds.edits.listed for block in edit.old_blocks}
    new_blocks = {block for edit in builds.edits.listed for block in edit.new_blocks}
    old_plan = _plan(builds, builds.old.game, route, display, old_blocks, flags or {})
    new_plan = _plan(builds, builds.new.game, route, display, new_blocks, flags or {})
    with ThreadPoolExecutor(1) as pool, ExitStack() as new_stack:
        old_stack = ExitStack()
        opening = pool.submit(_open, old_stack, old_plan, route, builds.should_stop)
        try:
            new = _open(new_stack, new_plan, route, builds.should_stop)
            yield Pair(builds, opening.result(), new, pool)
        finally:
            closing = pool.submit(old_stack.close)
            new_stack.close()
            closing.result()


def _open(stack: ExitStack, plan: RunPlan, route: Route, should_stop: Callable[[], bool]) -> Side:
    stack.enter_context(suppress(LinkClosedError))
    return Side(stack.enter_context(open_session(plan, should_stop)), route, plan)


def _plan(
    builds: Builds,
    game: Playable,
    route: Route,
    display: Display,
    blocks: Collection[int],
    flags: Mapping[str, object],
) -> RunPlan:
    config = builds.config
    start = replace(route.start, args=unscrubbed_args(route.start.args, config, route.start.name))
    if game is builds.old.game:
        old_names = {new: old for old, new in builds.edits.renames.items()}
        start = replace(start, scene=old_names.get(start.scene, start.scene))
    watched = ",".join(map(str, sorted(blocks)[:MAX_WATCHED_BLOCKS]))
    flags = {**AS_REPLAY, "compared": "true", "watch": watched or None, **flags}
    return RunPlan(game, builds.next_folder(), config, display, seed=route.seed, start=start, flags=flags)


def _without_places(game: Playable) -> Respelling:
    """Each build lies in a folder of its own, whose path a game may keep in a variable."""
    places = game.places()

    def respell(text: str) -> str:
        for place, name in places.items():
            text = text.replace(place, name)
        return text

    return respell
