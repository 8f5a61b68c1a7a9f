"""What a game shows at one moment, in the words that steps use."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from string import digits
from typing import NamedTuple

from playgoblin.errors import StepError
from playgoblin.protocol.events import Space, Vec
from playgoblin.protocol.messages import PLAYER_HINTS, Find, Screen, Target
from playgoblin.session.locating import kind_of, name_of_node
from playgoblin.session.session import Session
from playgoblin.variables.captions import squeezed
from playgoblin.variables.nearest import nearest_names

MAX_LISTED = 20
"""Of each kind, so that a message stays one that can be read."""
MAX_LOOKED_AT = 80
"""Of each kind, in a look. That is the only way to learn what a busy screen offers."""
MAX_QUOTED_LETTERS = 120
LEVELS_DEPTH = 2
"""The path of a whole level, such as /root/Town, has so many parts."""
PARTS_WITHIN_M = 4.0
"""The hit boxes and other parts of one thing lie so near each other. A level's things lie further apart."""
GENERATED = "@"
"""Begins a name that the engine has made up."""

_ON_SCREEN = ("right", "up right", "up", "up left", "left", "down left", "down", "down right")
_IN_VIEW = ("right", "ahead right", "ahead", "ahead left", "left", "behind left", "behind", "behind right")


class NotThereError(StepError):
    """The game does not show what was asked for. The message says what it shows."""


class ShownThing(NamedTuple):
    """Something besides a button that can be clicked or walked to."""

    name: str
    path: str
    distance: float | None = None
    """From the player, in the engine's units."""
    direction: str = ""
    """Such as "up left" on a 2D screen, or "ahead right" of a 3D camera."""


class PlayerPlace(NamedTuple):
    path: str
    pos: Vec
    space: Space


@dataclass(frozen=True)
class Look:
    """What the game shows at one moment."""

    scene: str
    texts: Sequence[str]
    buttons: Sequence[str]
    """The labels of those that are enabled."""
    things: Sequence[ShownThing]
    """The nearest first."""
    player: tuple[float, ...] | None = None
    """Its position, in the engine's units."""
    unit: str = ""
    is_paused: bool = False

    def __str__(self) -> str:
        things = [
            thing.name
            if thing.distance is None
            else f"{thing.name} ({thing.distance:g} {self.unit} {thing.direction})"
            for thing in self.things
        ]
        rows = {
            "Scene": self.scene + (" (paused)" if self.is_paused else ""),
            "Player": "at ({})".format(", ".join(f"{part:g}" for part in self.player)) if self.player else "",
            "Buttons": counted(map(quoted, self.buttons)),
            "Texts": counted(quoted(text) for text in self.texts if text not in self.buttons),
            "Things": counted(things),
        }
        return "\n".join(f"{title}: {row}" for title, row in rows.items() if row)

    def miss(self, wanted: str) -> NotThereError:
        texts = [text for text in self.texts if text not in self.buttons]
        shown = {"buttons": self.buttons, "things": [thing.name for thing in self.things], "texts": texts}
        lists = [f"the {kind} {listed(map(quoted, names))}" for kind, names in shown.items() if names]
        instead = "; ".join(lists) or "no button, thing or text"
        hint = hint_for(wanted, (name for names in shown.values() for name in names))
        return NotThereError(
            f"there is no “{wanted}” in {self.scene or 'the game'}.{hint} It shows {instead}"
        )


def look(game: Session) -> Look:
    """Takes no game time."""
    screen, player = game.screen(), player_place(game)
    targets = [target for target in game.targets() if not (player and _is_part_of(target, player))]
    wholes = _wholes(targets)
    names = _by_class(game, {path: path.rpartition("/")[2] for path in wholes})
    names = _told_apart(names, list(wholes))
    things = [
        _shown(game, name, path, wholes[path], player) for name, path in zip(names, wholes, strict=True)
    ]
    things.sort(key=lambda thing: thing.distance or 0)
    things += [ShownThing(card.label, card.path) for card in screen.cards if not targets]
    axes = game.units.axes(player.space if player else "3d")
    return Look(
        game.state.scene,
        [text for text in (*screen.texts, *screen.painted) if text],
        _told_apart(button_labels(game, screen), [button.path for button in screen.buttons]),
        things,
        axes.to_engine(player.pos) if player else None,
        axes.unit,
        game.state.paused,
    )


def button_labels(game: Session, screen: Screen) -> list[str]:
    """Names each button so that a step finds it. One with no text and a made-up name goes by its class."""
    return _by_class(game, {button.path: button.label or name_of_node(button) for button in screen.buttons})


def player_place(game: Session) -> PlayerPlace | None:
    """Gives the body that is followed, or else the likeliest. It presses nothing to find out."""
    if game.state.player and game.path:
        return PlayerPlace(game.path, game.state.player.pos, game.body.space or "3d")
    likely = (body for body in game.bodies() if "solid" in body.hints and PLAYER_HINTS & set(body.hints))
    return next((PlayerPlace(body.path, body.pos, body.space) for body in likely), None)


def bearing(game: Session, start: Vec, end: Vec) -> float:
    """Measures how far to the right of the camera's heading a place lies, in radians."""
    heading = game.state.camera.heading if game.state.camera else 0
    dx, dz = end[0] - start[0], end[2] - start[2]
    right = dx * math.cos(heading) + dz * math.sin(heading)
    ahead = dx * math.sin(heading) - dz * math.cos(heading)
    return math.atan2(right, -ahead if game.state.left_handed else ahead)


def direction(game: Session, player: PlayerPlace, to: Vec) -> str:
    if player.space == "3d":
        names, angle = _IN_VIEW, math.pi / 2 - bearing(game, player.pos, to)
    else:
        names, angle = _ON_SCREEN, math.atan2(to[1] - player.pos[1], to[0] - player.pos[0])
    return names[round(angle / math.tau * len(names)) % len(names)]


def quoted(text: str) -> str:
    line = " ".join(text.split())
    return f"“{line}”" if len(line) <= MAX_QUOTED_LETTERS else f"“{line[:MAX_QUOTED_LETTERS]}...”"


def listed(names: Iterable[str], most: int = MAX_LISTED) -> str:
    distinct = list(dict.fromkeys(names))
    text = ", ".join(distinct[:most])
    return f"{text} and {len(distinct) - most} more" if len(distinct) > most else text


def counted(names: Iterable[str]) -> str:
    with_counts = (name if count == 1 else f"{name} x{count}" for name, count in Counter(names).items())
    return listed(with_counts, MAX_LOOKED_AT)


def hint_for(wanted: str, names: Iterable[str]) -> str:
    """Gives a sentence with the nearest names, after a space, or nothing."""
    nearest = " or ".join(map(quoted, nearest_names(wanted, names)))
    return f" Did you mean {nearest}?" if nearest else ""


def _by_class(game: Session, names: Mapping[str, str]) -> list[str]:
    """Takes names by path, and replaces each made-up one with a class, a group or the like."""
    is_made_up = any(name.startswith(GENERATED) for name in names.values())
    matches = game.ask(Find(GENERATED)).matches if is_made_up else []
    better = {match.path: match.names[0] for match in matches if match.names}
    return [better.get(path, name) if name.startswith(GENERATED) else name for path, name in names.items()]


def _told_apart(labels: Sequence[str], paths: Sequence[str]) -> list[str]:
    """Where several go by one node's name, gives the end of each one's path instead."""
    ends = Counter(end for path in paths for end in _ends_of(path))

    def name_for(label: str, path: str) -> str:
        if label != path.rpartition("/")[2]:
            return label
        return next((end for end in _ends_of(path) if ends[end] == 1 and GENERATED not in end), label)

    return [name_for(label, path) for label, path in zip(labels, paths, strict=True)]


def _ends_of(path: str) -> list[str]:
    """Gives the last part of a path, then its last two, and so on."""
    parts = path.strip("/").split("/")
    return ["/".join(parts[first:]) for first in reversed(range(len(parts)))]


def _is_part_of(target: Target, player: PlayerPlace) -> bool:
    return f"{target.path}/".startswith(f"{player.path}/")


def _wholes(targets: Sequence[Target]) -> dict[str, Target]:
    """Gives each thing once, by its path, however many hit boxes and other parts it has."""
    levels = _levels(targets)
    wholes = {_path_of_whole(target, levels): target for target in reversed(targets)}
    in_world = {path for path, target in wholes.items() if target.pos} - levels
    return {
        path: target
        for path, target in reversed(wholes.items())
        if in_world.isdisjoint(map(str, PurePosixPath(path).parents)) or not target.pos
    }


def _levels(targets: Sequence[Target]) -> set[str]:
    """Gives the paths of what holds whole things. A game may load its levels at any depth."""
    places: dict[str, list[Vec]] = defaultdict(list)
    for target in targets:
        for path in (target.path, *map(str, PurePosixPath(target.path).parents)):
            places[path] += [target.pos] if target.pos else []
    return {
        path
        for path, held in places.items()
        if path.count("/") <= LEVELS_DEPTH or any(math.dist(held[0], pos) > PARTS_WITHIN_M for pos in held)
    }


def _path_of_whole(target: Target, levels: set[str]) -> str:
    """A part of a scene stands for its parent, if that is named after the scene or by the engine."""
    parent = target.path.rpartition("/")[0]
    parents_name = squeezed(parent.rpartition("/")[2]).rstrip(digits).replace("-", "")
    is_a_part = re.search(r"\.\w+:[^/]", target.kind) and parent not in levels
    scenes_name = squeezed(kind_of(target)).replace("-", "")
    is_its_root = parents_name == scenes_name or parents_name.startswith(GENERATED)
    return parent if is_a_part and is_its_root else target.path


def _shown(game: Session, name: str, path: str, target: Target, player: PlayerPlace | None) -> ShownThing:
    if not (player and target.pos):
        return ShownThing(name, path)
    axes = game.units.axes(player.space)
    distance = round(math.dist(player.pos, target.pos) * axes.scale, 1 if axes.unit == "m" else 0)
    return ShownThing(name, path, distance, direction(game, player, target.pos))
