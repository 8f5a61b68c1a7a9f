"""The variables of a made-up action game, for the report's benchmark: about 0.6 MB a run.

As in real records, a run begins with the game's tables, most of which never change. Then come four
readings a second, mostly of things that move, and enemies and shots come and go.
"""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from playgoblin.protocol.events import SAMPLE_S, Variables

ITEMS = 150
ENEMIES_AT_ONCE = 5
KINDS = ("Slime", "Bat", "Archer", "Arrow")
STATES = ("idle", "walk", "attack", "hurt")
MOTION = ("position.x", "position.y", "velocity.x", "velocity.y")


def changing_variables(
    rng: random.Random, folder: Path, number: int, runs: int, *, seconds: float
) -> Iterator[dict[str, Any]]:
    """Yields a run's readings. One run in four also logs an error, which shows what had changed."""
    alive: list[str] = []
    steps = round(seconds / SAMPLE_S)
    for step in range(steps):
        changed = _usual_changes(rng, step, alive) if step else _tables()
        data: dict[str, Any] = {"frame": 15 * step, "set": changed}
        if len(alive) == ENEMIES_AT_ONCE and rng.random() < 0.15:
            data["gone"] = [alive.pop(0)]
            changed.pop(data["gone"][0], None)
        elif len(alive) < ENEMIES_AT_ONCE:
            alive.append(holder := f"{rng.choice(KINDS)}#{step + 2}")
            data["came"] = {holder: ["Enemy", "Actor"]}
            changed[holder] = _actor() | _motion(rng)
        yield {"type": Variables.TYPE, "data": data}
        if step == steps // 2 and number % 4 == 0:
            place = {"file": "res://shop.gd", "line": 41, "function": "buy"}
            yield {"type": "error", "detail": "No such item.", "data": place}


def _tables() -> dict[str, dict[str, Any]]:
    items: dict[str, Any] = {"items.size()": ITEMS}
    for index in range(ITEMS):
        fields = {"": "<ItemData>", ".title": f"Item number {index}", ".icon": f"res://icons/{index}.png"}
        row = fields | {
            ".price": 5 * index,
            ".weight": index / 4,
            ".is_unique": index % 7 == 0,
            ".effect": None,
        }
        items |= {f"items.item_{index}{path}": value for path, value in row.items()}
    return {
        "Database": items,
        "Player": _actor(),
        "Stats": {"gold": 0, "play_time": 0.0},
        "screen": {"Gold": 0},
    }


def _actor() -> dict[str, Any]:
    numbers = {"health": 10, "max_health": 10, "speed": 80.0, "damage": 2, "cooldown": 0.0}
    return numbers | {"state": "idle", "is_dead": False, "target": None, "sprite": "<AnimatedSprite2D>"}


def _motion(rng: random.Random) -> dict[str, Any]:
    return {path: round(rng.uniform(-900, 900), 3) for path in MOTION[: rng.choice((2, 4))]}


def _usual_changes(rng: random.Random, step: int, alive: list[str]) -> dict[str, dict[str, Any]]:
    changed: dict[str, dict[str, Any]] = {"Stats": {"play_time": step * SAMPLE_S}}
    if rng.random() < 0.05:
        changed["Stats"]["gold"] = gold = rng.randrange(1000)
        changed["screen"] = {"Gold": gold}
    for holder in ("Player", *alive):
        if rng.random() < 0.65:
            changed[holder] = values = _motion(rng)
            if rng.random() < 0.3:
                values |= {"state": rng.choice(STATES), "cooldown": round(rng.random(), 3)}
            if rng.random() < 0.05:
                values |= {"health": rng.randrange(10), "is_dead": rng.random() < 0.2}
    return changed
