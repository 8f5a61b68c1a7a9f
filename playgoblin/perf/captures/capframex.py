"""CapFrameX's JSON, which may hold several runs."""

from pathlib import Path

import msgspec
import numpy as np

from playgoblin.errors import GoblinError
from playgoblin.perf.captures.capture import Capture
from playgoblin.perf.captures.presentmon import PRESENTS

Numbers = list[float | None] | None


class _Data(msgspec.Struct, rename="pascal"):
    ms_between_presents: Numbers = None
    gpu_active: Numbers = None
    cpu_active: Numbers = None


class _Run(msgspec.Struct, rename="pascal"):
    capture_data: _Data


class _Info(msgspec.Struct):
    ProcessName: str | None = None
    Processor: str | None = None
    GPU: str | None = None


class _CapFrameXFile(msgspec.Struct, rename="pascal"):
    runs: list[_Run]
    info: _Info | None = None


def read(path: Path, lines: list[str], process: str | None) -> list[Capture] | None:
    if not lines[0].lstrip().startswith("{") or not any('"CaptureData"' in line for line in lines):
        return None
    try:
        document = msgspec.json.decode("".join(lines), type=_CapFrameXFile)
    except (msgspec.DecodeError, RecursionError) as error:
        raise GoblinError(f"{path} looks like CapFrameX's JSON, but cannot be read: {error}") from None
    info, captures = document.info or _Info(), []
    for data in (run.capture_data for run in document.runs):
        ms = np.array(data.ms_between_presents or [], float)
        others = {"gpu_ms": data.gpu_active, "update_ms": data.cpu_active}
        series = {
            name: np.array(values, float)
            for name, values in others.items()
            if values and len(values) == len(ms)
        }
        machine = {"cpu": info.Processor or "", "gpu": info.GPU or ""}
        captures.append(Capture("capframex", PRESENTS, ms, info.ProcessName or "", series, machine))
    return captures
