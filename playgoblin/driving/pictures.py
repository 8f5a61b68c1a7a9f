"""Pictures of a driven game. One that draws nothing is played again in a twin that does."""

import shutil
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from playgoblin.engines.launch import AS_REPLAY, RunPlan
from playgoblin.errors import StepError
from playgoblin.protocol.messages import (
    Follow,
    Link,
    LinkClosedError,
    Reply,
    Request,
    State,
    Step,
    Steps,
    WrappedLink,
)
from playgoblin.session.launching import LaunchedSession, open_session

_ADVICE = "Launch it with headless=False"


class RememberingLink(WrappedLink):
    """Notes the requests that change a game, so that a twin can be given the same."""

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self.played: list[Request[Any]] = []

    def ask(self, request: Request[Reply]) -> Reply:
        if isinstance(request, Step | Steps | Follow):
            self.played.append(request)
        return super().ask(request)


class Photography:
    def __init__(self, game: LaunchedSession, plan: RunPlan, playing: ExitStack) -> None:
        self._game = game
        self._plan = plan
        self._playing = playing
        self._link = RememberingLink(game.link)
        if plan.display == "none":
            game.link = self._link
        self._twin: LaunchedSession | None = None
        self._last: tuple[int, Path] | None = None

    def take(self, folder: Path) -> Path:
        """Saves a picture of the present frame in that folder."""
        frame = self._game.state.frame
        if self._last and self._last[0] == frame:
            return self._last[1]
        file = self._game.picture_file()
        if file is None and self._plan.display == "none":
            file = self._caught_up_twin().picture_file()
        if file is None:
            raise StepError("the game's writer took no picture")
        folder.mkdir(exist_ok=True)
        self._last = frame, Path(shutil.copyfile(file, folder / f"frame-{frame}{file.suffix}"))
        return self._last[1]

    def _caught_up_twin(self) -> LaunchedSession:
        self._twin = twin = self._twin or self._launch_twin()
        try:
            for request in self._link.played:
                if isinstance(answer := twin.link.ask(request), State):
                    twin.state = answer
            is_same = (twin.state.scene, twin.screen().texts) == (
                self._game.state.scene,
                self._game.screen().texts,
            )
        except LinkClosedError:
            is_same = False
        self._link.played.clear()
        if not is_same:
            raise StepError(f"the game went another way when it was played again to be drawn. {_ADVICE}")
        return twin

    def _launch_twin(self) -> LaunchedSession:
        plan = self._plan
        if (display := plan.game.best_display()) == "none":
            raise StepError("there is no display to draw a picture on. Install Xvfb")
        folder = plan.game.scratch / f"drawn-{plan.folder.name}"
        width, height = self._game.screen().size
        start = replace(plan.start, tape_window_px=(int(width), int(height)) if width else None)
        twin = replace(
            plan, folder=folder, display=display, start=start, flags=AS_REPLAY, keeps_saves_in=None
        )
        return self._playing.enter_context(open_session(twin))
