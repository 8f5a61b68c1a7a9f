"""The reference writer, for simulations and games written in Python."""

import traceback
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Literal, Self

from playgoblin.protocol.events import PROTOCOL, RunStart, Variables
from playgoblin.protocol.files import PICTURES
from playgoblin.protocol.flattening import flattened
from playgoblin.protocol.log import RunLog
from playgoblin.protocol.run import TAPE_FPS
from playgoblin.variables.scalars import Scalar
from playgoblin.version import __version__

if TYPE_CHECKING:
    from PIL.Image import Image


class RunWriter:
    """Writes one run folder. Every `t` is in game seconds, and positions are metres with Y up.

    As a context manager it ends the run, and first logs an exception that leaves the block.
    """

    def __init__(
        self,
        folder: str | PathLike[str],
        *,
        scene: str = "main",
        seed: int = 0,
        game: str = "",
        engine: str = "python",
        build: str = "",
        commit: str = "",
        space: Literal["3d", "2d"] = "3d",
        px_per_m: float | None = None,
        scenario: str = "",
    ) -> None:
        start = RunStart(
            protocol=PROTOCOL,
            engine=engine,
            run_id=Path(folder).resolve().name,
            writer_version=__version__,
            game=game,
            build=build,
            commit=commit,
            seed=seed,
            scene=scene,
            space=space,
            px_per_m=px_per_m or (1 if space == "2d" else None),
            records=["error"],
            scenario=scenario,
        )
        self.folder = Path(folder)
        self._log = RunLog(self.folder, start)
        self._pictures = 0
        self._held: dict[str, dict[str, Scalar]] = {}

    def event(
        self, t: float, type: str, detail: str = "", *, pos: Sequence[float] | None = None, data: Any = None
    ) -> None:
        """Writes any event. One that breaks the protocol raises GoblinError, and is not written."""
        self._log.event(t, type, detail, pos=pos, data=data)

    def position(self, t: float, pos: Sequence[float], *, grounded: bool = True) -> None:
        self.event(t, "pos", pos=pos, data={"grounded": bool(grounded)})

    def variables(self, t: float, **holders: object) -> None:
        """Records all that the simulation holds now, as in `variables(t, Stats={"gold": 90}, Player=player)`.

        Only what has changed is written. A holder that an earlier call gave, and this one does not, is gone.
        """
        now = {name: flattened(holder) for name, holder in holders.items()}
        change = Variables(frame=round(t * TAPE_FPS), gone=[name for name in self._held if name not in now])
        for name, values in now.items():
            if name not in self._held:
                change.came[name] = []
            before = self._held.get(name, {})
            if lost := [path for path in before if path not in values]:
                change.unset[name] = lost
            if new := {path: value for path, value in values.items() if before.get(path, ...) != value}:
                change.set[name] = new
        if change != Variables(frame=change.frame):
            self.event(t, Variables.TYPE, data=change)
        self._held = now

    def exception(self, t: float, error: BaseException) -> None:
        frames = traceback.extract_tb(error.__traceback__)[::-1]
        stack = [f"{frame.name} ({Path(frame.filename).name}:{frame.lineno})" for frame in frames[:50]]
        data: dict[str, Any] = {"kind": "exception", "stack": stack}
        if frames:
            data |= {
                "file": Path(frames[0].filename).name,
                "line": frames[0].lineno,
                "function": frames[0].name,
            }
        self.event(t, "error", f"{type(error).__name__}: {error}"[:4000], data=data)

    def picture(self, t: float, image: "Image", *, screen: str = "") -> None:
        """Saves a picture. One with the name of a `screen` is held against that screen's approved picture."""
        name = f"f{self._pictures:05d}_t{t:.2f}.jpg"
        (self.folder / PICTURES).mkdir(exist_ok=True)
        image.convert("RGB").save(self.folder / PICTURES / name, quality=80)
        self._pictures += 1
        self.event(t, "picture", name, data={"screen": screen} if screen else None)

    def end(self, reason: str = "completed") -> None:
        if self._log.is_open:
            self._log.end(reason)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if isinstance(error, Exception) and self._log.is_open:
            self.exception(self._log.t, error)
        self.end("stopped" if error else "completed")
