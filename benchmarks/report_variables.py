"""The variables of a made-up game, for the report's benchmark: about half a megabyte a run.

They have the shape of the records of an action RPG and a deck-builder. Two thirds of the values are the first
ones of their holders: the game's tables, and the things in each room. The rest come twice a second.
"""

import random
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from playgoblin.protocol.events import Variables

READING_S = 0.5
READINGS_IN_A_ROOM = 40
THINGS_IN_A_ROOM = 45
ACTORS_IN_A_ROOM = 4
KINDS_OF_THINGS = 30
ITEMS = 300
CARDS_IN_A_HAND = 10
RUNS_WITH_ONE_ERROR = 2
"""Every second run logs it."""
STATES = ("idle", "walk", "attack", "hurt")

Changed = dict[str, dict[str, Any]]


def changing_variables(
    rng: random.Random, folder: Path, number: int, runs: int, *, seconds: float
) -> Iterator[dict[str, Any]]:
    """Yields a run's readings, and perhaps an error, whose finding shows what had changed."""
    room: Changed = {}
    numbers, readings = count(2), round(seconds / READING_S)
    for reading in range(readings):
        data: dict[str, Any] = {"frame": 30 * reading}
        if reading % READINGS_IN_A_ROOM == 0:
            data["gone"], room = list(room), _room(rng, numbers)
            data["came"] = {holder: ["Thing"] for holder in room}
            data["set"] = room if reading else room | _autoloads(rng)
        else:
            data["set"] = _usual_changes(rng, reading, list(room)[:ACTORS_IN_A_ROOM])
        yield {"type": Variables.TYPE, "data": data}
        if reading == readings // 2 and number % RUNS_WITH_ONE_ERROR == 0:
            place = {"file": "res://shop.gd", "line": 41, "function": "buy"}
            yield {"type": "error", "detail": "No such item.", "data": place}


def _autoloads(rng: random.Random) -> Changed:
    items: dict[str, Any] = {"items.size()": ITEMS}
    for index in range(ITEMS):
        items |= _item(f"items.item_number_{index}", index)
    stats = {"gold": 0, "play_time": 0.0, "run_seed": rng.getrandbits(32)}
    return {"Database": items, "Stats": stats, "Hand": {"cards.size()": 0}, "screen": {"GoldLabel": 0}}


def _item(path: str, index: int) -> dict[str, Any]:
    fields = {"title": f"Item number {index}", "icon_path": f"res://sprites/icons/item_{index}.png"}
    numbers = {"price": 5 * index, "weight": index / 4, "is_unique": index % 7 == 0, "effect": None}
    return {path: "<ItemData>"} | {f"{path}.{name}": value for name, value in (fields | numbers).items()}


def _room(rng: random.Random, numbers: Iterator[int]) -> Changed:
    """Returns a room's holders. Actors and one thing in five begin with values that no other has."""
    room = {}
    for index in range(THINGS_IN_A_ROOM):
        is_actor = index < ACTORS_IN_A_ROOM
        root = (
            rng.choice(("Slime", "Goblin", "Villager"))
            if is_actor
            else f"Prop{rng.randrange(KINDS_OF_THINGS)}"
        )
        values = {
            "health": 10,
            "max_health": 10,
            "damage": rng.randrange(3),
            "cooldown": 0.0,
            "state": "idle",
        }
        values |= {"is_activated": False, "target": None, "sprite": "<AnimatedSprite2D>", "shape": "<Area2D>"}
        room[f"{root}#{next(numbers)}"] = values | (_motion(rng) if is_actor or rng.random() < 0.2 else {})
    return room


def _motion(rng: random.Random) -> dict[str, Any]:
    return {"direction.x": rng.uniform(-1, 1), "direction.y": rng.uniform(-1, 1)}


def _usual_changes(rng: random.Random, reading: int, actors: list[str]) -> Changed:
    changed: Changed = {"Stats": {"play_time": reading * READING_S}}
    if rng.random() < 0.05:
        changed["Stats"]["gold"] = gold = rng.randrange(1000)
        changed["screen"] = {"GoldLabel": gold}
    if rng.random() < 0.02:
        changed["Hand"] = hand = {"cards.size()": CARDS_IN_A_HAND}
        for place in range(CARDS_IN_A_HAND):
            hand |= _item(f"cards[{place}]", rng.randrange(ITEMS))
    for holder in actors:
        if rng.random() < 0.4:
            changed[holder] = values = _motion(rng) | {"state": rng.choice(STATES)}
            if rng.random() < 0.1:
                values |= {"health": rng.randrange(10), "cooldown": rng.random()}
    return changed
