"""Upgrades the original PlayGoblin's events, in its Unity and Unreal dialects, to protocol 2."""

import re
from collections.abc import Iterator
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np

from playgoblin.protocol import events as ev
from playgoblin.protocol.events import Event
from playgoblin.protocol.lines import with_decimal_point
from playgoblin.protocol.run import Flags, Floats

FALLING_M_PER_S = 3.0
LEAST_INTERVAL_S = 0.1
"""Samples that are closer in time would make a small step look fast."""
FIRST_DROP_M = 0.2
"""A drop of this much just before a fast one is part of the fall."""

_RECORDS = {
    "unity": ["error", "stuck", "trapped", "out_of_world", "text", "dead_button"],
    "unreal": ["stuck", "out_of_world", "text", "prototype_look", "dead_button"],
}
_FRAME_PLACES = (
    re.compile(r"(?P<function>[^\s(]+) ?\(.*\) \(at (?P<file>.+):(?P<line>\d{1,9})\)"),
    re.compile(r"(?:at )?(?P<function>[^\s(]+) ?\(.*\).* in (?P<file>.+):(?:line )?(?P<line>\d{1,9})"),
)
_ENGINE_FRAME = re.compile(r"\s*(at )?(UnityEngine|UnityEditor|System)\.")

Fields = dict[str, Any]


def upgrade_start(written: Fields, summary: Fields, events: list[Event[Any]]) -> ev.RunStart:
    # A lone surrogate is valid in the summary's JSON, but cannot be written out again.
    summary = {key: str(value).encode(errors="replace").decode() for key, value in summary.items() if value}
    known = summary | {key: value for key, value in written.items() if value}
    version = str(known.get("engine_version") or known.get("unity") or "")
    guess = "unreal" if version.startswith("Unreal") else "unity" if "unity" in known else "unknown"
    engine = str(known.get("engine") or guess).lower()
    records = list(_RECORDS.get(engine, ["error"]))
    types = {event.type for event in events}
    if engine == "unreal" and "run_end" in types:
        records.append("error")  # Unreal holds errors back until an orderly end.
    if "input_map" in types:
        records.append("dead_input")
    return ev.RunStart(
        protocol=1,
        engine=engine,
        run_id=str(known.get("run_id") or ""),
        engine_version=version.removeprefix("Unreal "),
        writer_version=str(known.get("playgoblin") or ""),
        seed=int(_number(known.get("seed"), lowest=-(2**53))),
        scene=str(known.get("scene") or ""),
        records=records,
    )


def upgrade_events(events: list[Event[Any]], engine: str) -> list[Event[Any]]:
    """Turns protocol 1 events into today's, in place. Their data is plain JSON before and after."""
    for event in events:
        if not isinstance(event.data, dict) and (event.type in ev.DATA_TYPES or event.type in _RENAMED):
            event.data = {}
    errors = list(_errors(events))
    plain = [_upgrade(event, engine) for event in events if event.type not in _ERROR_TYPES]
    return sorted(plain + errors, key=attrgetter("t", "seq"))


def infer_grounded(t: Floats, xyz: Floats) -> Flags:
    """Takes a sample as grounded unless the player was dropping fast. Protocol 1 does not say."""
    grounded = np.ones(len(t), bool)
    drop = -np.diff(xyz[:, 1])
    fast = drop > FALLING_M_PER_S * np.maximum(np.diff(t), LEAST_INTERVAL_S)
    grounded[1:] = ~fast
    grounded[1:-1] &= ~((drop[:-1] > FIRST_DROP_M) & fast[1:])  # A fall starts slowly.
    return grounded


_ERROR_TYPES = ("error", "exception", "error_summary")
_RENAMED = (*_ERROR_TYPES, "ui_click", "placeholder_text")
_SAME = ("run_start", "run_end", "scene_change", "player_lost", "trapped", "setup_error", "player_found")
_TEXT_FIELDS = {"stuck": "blocked_by", "dead_input": "input", "prototype_look": "reason"}


def _upgrade(event: Event[Any], engine: str) -> Event[Any]:
    kind, old = event.type, event.data
    data: Any = old
    if kind in _SAME:
        data = {}
    elif kind in _TEXT_FIELDS:
        data = {_TEXT_FIELDS[kind]: str(old.get(_TEXT_FIELDS[kind]) or "")}
        if kind == "prototype_look":
            data["total"] = int(_number(old.get("total")))
    elif kind == "out_of_world":
        data = {"reason": str(old.get("reason") or event.detail or "below_world")}
    elif kind == "fps_drop":
        data = {"ms": _number(old.get("ms")), "seconds": _number(old.get("seconds"))}
    elif kind == "placeholder_text":
        kind, data = "text", {"path": str(old.get("path") or "")}
    elif kind in ("ui_click", "dead_button"):
        event.detail = event.detail or str(old.get("label") or "")
        data = {"path": str(old.get("path") or event.detail)}
        if kind == "ui_click":
            kind, data["changes"] = "click", ["the screen"] if old.get("result") == "changed" else []
        else:
            data["clicks"] = 1 if engine == "unreal" else 2
    elif kind in ev.DATA_TYPES:
        kind = f"game_{kind}"  # A game's own event, whose name protocol 2 has since taken.
    event.type, event.data = kind, data
    return event


def _errors(events: list[Event[Any]]) -> Iterator[Event[Any]]:
    """Joins Unity's first occurrence, which has the stack, with the summary, which has the count."""
    joined: dict[str, Event[Any]] = {}
    for event in events:
        if event.type not in _ERROR_TYPES:
            continue
        old = event.data
        key = str(old.get("hash") or event.detail)
        if event.type == "error_summary":
            first_t = _number(old["first_t"]) if "first_t" in old else event.t
            first = msgspec.structs.replace(event, type="error", t=min(first_t, event.t), data={})
            data = joined.setdefault(key, first).data
            data["count"] = max(1, int(_number(old.get("count"))))
            data["kind"] = "exception" if str(old.get("kind")).lower() == "exception" else "error"
        elif key in joined:
            joined[key].data["count"] += 1
        else:
            stack = [line.strip() for line in str(old.get("stack") or "").split("\n") if line.strip()]
            data = {"kind": event.type, "stack": stack, "count": 1, **_place_in_code(stack)}
            joined[key] = msgspec.structs.replace(event, type="error", data=data)
        joined[key].data["hash"] = str(old.get("hash") or "")
    yield from joined.values()


def _place_in_code(stack: list[str]) -> Fields:
    games_frames = [line[:500] for line in stack if not _ENGINE_FRAME.match(line)]
    for line in games_frames[:20]:
        for pattern in _FRAME_PLACES:
            if match := pattern.fullmatch(line):
                return {"file": match["file"], "line": int(match["line"]), "function": match["function"]}
    return {"function": games_frames[0].partition("(")[0].strip()} if games_frames else {}


def _number(value: Any, lowest: float = 0) -> float:
    try:
        number = float(with_decimal_point(value))
    except (TypeError, ValueError, OverflowError):
        return 0
    return number if lowest <= number <= (2**53 if lowest else 1e9) else 0
