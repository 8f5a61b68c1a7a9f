"""The measure line that Glitchless's engine add-ons print. It has figures, and no single frames."""

import json
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct

from playgoblin.errors import GoblinError
from playgoblin.perf.captures.capture import SCENE, Capture
from playgoblin.protocol.events import Amount, Count, Data, Error, FrameSummary

KEY = '"glitchless_measure"'

Figures = dict[str, Amount | None] | None


class _Error(Struct):
    message: str = ""
    location: str | None = None
    count: Count = 1


class _Measure(Struct):
    frames: Annotated[int, Meta(gt=0, le=2**53)]
    seconds: Annotated[float, Meta(ge=0.001, le=1e9)]
    frame_ms: dict[str, Amount | None]
    level_start: str | None = None
    pct_frames_over_budget: Amount | None = None
    hitch_count: Count | None = None
    render_cpu_ms: Figures = None
    gpu_ms: Figures = None
    process_ms: Figures = None
    update_cpu_ms: Figures = None
    physics_ms: Figures = None
    draw_calls: Figures = None
    memory: Figures = None
    errors: list[_Error] = []
    headless: bool = False
    renderer: str | None = None


def read(path: Path, lines: list[str], process: str | None) -> list[Capture] | None:
    text = "\n".join(lines)
    if KEY not in text:
        return None
    try:
        found, _ = json.JSONDecoder().raw_decode(text.rpartition(KEY)[2].lstrip().removeprefix(":").lstrip())
        if isinstance(found, dict) and "error" in found:
            raise GoblinError(f"{path}: Glitchless measured nothing: {str(found['error'])[:200]}")
        measure = msgspec.convert(found, _Measure)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise GoblinError(f"{path} has a Glitchless measure line that cannot be read: {error}") from None
    events: list[tuple[Data, str]] = [(FrameSummary(measure.frames, _metrics(measure)), "")]
    events += [
        (Error(file=(e.location or "").rstrip("0123456789").rstrip(":"), count=e.count), e.message)
        for e in measure.errors
    ]
    display = {"renderer": measure.renderer, "headless": measure.headless}
    scene = measure.level_start or SCENE
    return [
        Capture(
            "glitchless",
            "Glitchless's histogram",
            np.empty(0),
            display=display,
            scene=scene,
            seconds=measure.seconds,
            events=events,
            records=[Error.TYPE],
        )
    ]


def _metrics(measure: _Measure) -> dict[str, float]:
    def of(figures: Figures, *keys: str) -> float | None:
        """Returns the first of these figures that is not zero, which in a headless game means unknown."""
        return next((value for key in keys if (value := (figures or {}).get(key))), None)

    metrics = {f"frame_{name}": of(measure.frame_ms, name) for name in ("p50", "p95", "p99", "worst")} | {
        "frame_mean": 1000 * measure.seconds / measure.frames,
        "over_budget": measure.pct_frames_over_budget,
        "hitches": None if measure.hitch_count is None else 60 * measure.hitch_count / measure.seconds,
        "update": of(measure.update_cpu_ms or measure.process_ms, "p50"),
        "physics": of(measure.physics_ms, "p50"),
        "render": of(measure.render_cpu_ms, "p50"),
        "gpu": of(measure.gpu_ms, "p50"),
        "draw_calls": of(measure.draw_calls, "avg"),
        "memory": of(measure.memory, "static_mb", "heap_mb", "system_mb"),
        "video_memory": of(measure.memory, "video_mb"),
    }
    return {name: value for name, value in metrics.items() if value is not None}
