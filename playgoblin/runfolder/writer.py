"""The reference writer, for simulations and games written in Python."""

import traceback
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Literal, Self

import msgspec

from playgoblin.errors import GoblinError
from playgoblin.runfolder.events import DATA_TYPES, PROTOCOL, RunStart
from playgoblin.runfolder.files import EVENTS, PICTURES, SUMMARY
from playgoblin.runfolder.lines import MAX_LINE_BYTES
from playgoblin.runfolder.schema import StrictLine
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
    ) -> None:
        self.folder = Path(folder)
        self._start = RunStart(
            protocol=PROTOCOL,
            engine=engine,
            run_id=self.folder.resolve().name,
            writer_version=__version__,
            game=game,
            build=build,
            commit=commit,
            seed=seed,
            scene=scene,
            space=space,
            px_per_m=px_per_m or (1 if space == "2d" else None),
            records=["error"],
        )
        self._seq = self._pictures = 0
        self._t = 0.0
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            self._file = (self.folder / EVENTS).open("xb")
        except FileExistsError:
            raise GoblinError(f"{self.folder} already holds a run; give each run its own folder") from None
        self.event(0, "run_start", data=msgspec.to_builtins(self._start))

    def event(
        self, t: float, type: str, detail: str = "", *, pos: Sequence[float] | None = None, data: Any = None
    ) -> None:
        """Writes any event. One that breaks the protocol raises GoblinError, and is not written."""
        if t < self._t:
            raise GoblinError(f"{type}: t steps back from {self._t} to {t}")
        line: dict[str, Any] = {"seq": self._seq + 1, "t": round(float(t), 4), "type": type}
        if detail:
            line["detail"] = detail.encode("utf-8", "replace").decode()
        if pos is not None:
            padding = [0.0] if len(pos) == 2 and self._start.space == "2d" else []
            line["pos"] = [round(float(part), 3) for part in pos] + padding
        if data is not None:
            line["data"] = data
        self._file.write(_encode(line) + b"\n")
        self._file.flush()
        self._seq, self._t = self._seq + 1, t

    def position(self, t: float, pos: Sequence[float], *, grounded: bool = True) -> None:
        self.event(t, "pos", pos=pos, data={"grounded": bool(grounded)})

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

    def picture(self, t: float, image: "Image") -> None:
        name = f"f{self._pictures:05d}_t{t:.2f}.jpg"
        (self.folder / PICTURES).mkdir(exist_ok=True)
        image.convert("RGB").save(self.folder / PICTURES / name, quality=80)
        self._pictures += 1
        self.event(t, "picture", name)

    def end(self, reason: str = "completed") -> None:
        if self._file.closed:
            return
        self.event(self._t, "run_end", reason)
        self._file.close()
        summary = {"run_id": self._start.run_id, "end_reason": reason, "game_seconds": float(self._t)}
        (self.folder / SUMMARY).write_bytes(msgspec.json.encode(summary))

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if isinstance(error, Exception) and not self._file.closed:
            self.exception(self._t, error)
        self.end("stopped" if error else "completed")


def _encode(line: dict[str, Any]) -> bytes:
    try:
        text = msgspec.json.encode(line)
        written = msgspec.json.decode(text, type=StrictLine)
        if kind := DATA_TYPES.get(written.type):
            msgspec.convert(written.data or {}, kind)
            if kind.NEEDS_POS and "pos" not in line:
                raise ValueError("it needs pos")
    except (TypeError, ValueError, RecursionError, msgspec.ValidationError) as error:
        raise GoblinError(f"{line['type']}: {error}") from None
    if len(text) > MAX_LINE_BYTES:
        raise GoblinError(f"{line['type']}: the event is longer than 1 MiB")
    return text
