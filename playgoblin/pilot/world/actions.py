"""What a game's bindings are probably for. Names only order the trials; cause and effect decide."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Literal, Self

from playgoblin.analysis.derived.vocabulary import ACCEPTS, LOOKS, OF_THE_WHOLE_GAME, PAUSES, RESCUES, words
from playgoblin.protocol.messages import Binding

_OPPOSITES = (
    ("left", "right"),
    ("west", "east"),
    *(
        (ahead, back)
        for ahead in ("forward", "forwards", "front")
        for back in ("back", "backward", "backwards")
    ),
    ("up", "down"),
    ("north", "south"),
    ("accelerate", "brake"),
    ("accelerate", "reverse"),
)
_CLUSTERS = ("ADWS", "SFED", "JLIK", "QDZS", ("Left", "Right", "Up", "Down"))
"""Left, right, up and down."""
_COMMON_PAIRS = (("A", "D", True), ("W", "S", False), ("Left", "Right", True), ("Up", "Down", False))


@dataclass(frozen=True)
class Action:
    name: str
    input: str
    declared: bool = True
    """False for a key that the game's own bindings do not name."""


@dataclass(frozen=True)
class Pair:
    """Two actions that should undo each other: left and right, or ahead and back."""

    first: Action
    second: Action
    axis: Literal["across", "along"]


class Actions:
    """The bindings, sorted by their likely use. It does not change once it is made."""

    def __init__(self, bindings: Sequence[Binding], may_press: Callable[[str], bool]) -> None:
        self._may_press = may_press
        self._reserved: set[str] = set()
        self.openers: set[str] = set()
        self.rescue = self._named(bindings, RESCUES)
        menus = [binding for binding in bindings if _may_leave_play(binding)]
        self.pause = (
            self._named(menus, frozenset({"pause"}))
            or self._named(menus, PAUSES - {"cancel"})
            or self._named(menus, PAUSES)
        )
        leaving = _unique([*self.pause[:1], *self._named(menus, PAUSES), *self.rescue])
        self.held_back = [action for action in leaving if action.declared and action not in self.pause[:1]]
        """The other keys that may leave play: further menus, and restarts."""
        restarts = [binding for binding in bindings if RESCUES.intersection(words(binding.action))]
        self._reserved = {name for binding in (*menus, *restarts) for name in binding.inputs}
        usable = self._named(bindings, None)
        pairs = self._pairs(usable)
        paired = {action.name for pair in pairs for action in (pair.first, pair.second)}
        self.pairs = [_with_declared_names(pair, bindings) for pair in pairs]
        self.others = _unique(
            [a for a in usable if a.name not in paired and (LOOKS - {"menu"}).isdisjoint(words(a.name))]
        )
        common = self._common("Space", "Enter", "E", "Z", "X")
        self.accept = _unique([a for a in usable if ACCEPTS.intersection(words(a.name))] + common[:2])
        named_jumps = [action for action in usable if "jump" in words(action.name)]
        ups = [pair.first for pair in pairs if pair.axis == "along"]
        self.jumps = _unique(named_jumps + common[:1] + self.accept + ups + self.others + common)
        inputs = (name for binding in bindings for name in binding.inputs[: 1 if binding.built_in else 2])
        self.everything = list(
            filter(self._allowed, dict.fromkeys([*inputs, *(action.input for action in self.others)]))
        )
        if not any(action.declared for action in self.others):
            self.everything += [action.input for action in common if action.input not in self.everything]
            self.others = _unique(self.others + common)

    @property
    def named_pause(self) -> str | None:
        """The pause key, if its action is named for pausing. Any other may quit."""
        return next((action.input for action in self.pause[:1] if "pause" in words(action.name)), None)

    @property
    def moves(self) -> list[str]:
        """The inputs of all pairs."""
        return [action.input for pair in self.pairs for action in (pair.first, pair.second)]

    def with_opener(self, name: str) -> Self:
        """Gives a copy in which that input is known to open a screen, and so is no part of play."""
        changed = copy(self)
        changed.others = [other for other in self.others if other.input != name]
        changed.openers = self.openers | {name}
        return changed

    def _allowed(self, name: str) -> bool:
        return name not in self._reserved and self._may_press(name)

    def _named(self, bindings: Sequence[Binding], wanted: frozenset[str] | None) -> list[Action]:
        actions = []
        for binding in bindings:
            name = next(filter(self._allowed, binding.inputs), None)
            if name and (wanted is None or wanted.intersection(words(binding.action))):
                actions.append(Action(binding.action, name, not binding.built_in))
        return actions

    def _common(self, *keys: str) -> list[Action]:
        return [Action(key, f"key:{key}", False) for key in keys if self._allowed(f"key:{key}")]

    def _pairs(self, actions: list[Action]) -> list[Pair]:
        by_words = {tuple(words(action.name)): action for action in actions}
        pairs = []
        for name, action in by_words.items():
            for word, opposite in _OPPOSITES:
                other = by_words.get(tuple(opposite if part == word else part for part in name))
                if word in name and other and not LOOKS.intersection(name):
                    pairs.append(Pair(action, other, "across" if word in ("left", "west") else "along"))
        if not any(pair.first.declared for pair in pairs):
            pairs += _pairs_by_place([action for action in actions if action.declared])
        for first, second, across in _COMMON_PAIRS:
            if len(keys := self._common(first, second)) == 2:
                pairs.append(Pair(keys[0], keys[1], "across" if across else "along"))
        pairs.sort(key=lambda pair: (not pair.first.declared, pair.axis))
        first_with_keys = {(pair.first.input, pair.second.input): pair for pair in reversed(pairs)}
        return [pair for pair in pairs if first_with_keys[pair.first.input, pair.second.input] is pair]


def _may_leave_play(binding: Binding) -> bool:
    """Whether it pauses or opens the main menu. A build menu, or a key that cancels an order, does not."""
    names = set(words(binding.action))
    is_plain = names <= PAUSES | OF_THE_WHOLE_GAME or "pause" in names or "key:Escape" in binding.inputs
    return is_plain and not PAUSES.isdisjoint(names)


def _pairs_by_place(actions: list[Action]) -> list[Pair]:
    """Pairs keys that lie as the arrows do, whatever the language of their names."""
    by_key = {action.input.removeprefix("key:"): action for action in actions}
    for cluster in _CLUSTERS:
        left, right, up, down = map(by_key.get, cluster)
        if left and right and (up or down or cluster[0] in ("A", "Left")):
            return [Pair(left, right, "across"), *([Pair(up, down, "along")] if up and down else [])]
    return []


def _with_declared_names(pair: Pair, bindings: Sequence[Binding]) -> Pair:
    """Names an arrow of the engine's for the game's action that has it too, since a fault is in that."""
    owners = {
        name: binding.action
        for binding in reversed(bindings)
        if not binding.built_in
        for name in binding.inputs
    }
    first, second = (
        action if action.declared else replace(action, name=owners.get(action.input, action.name))
        for action in (pair.first, pair.second)
    )
    return pair if first.name == second.name else Pair(first, second, pair.axis)


def _unique(actions: list[Action]) -> list[Action]:
    first = {action.input: action for action in reversed(actions)}
    return [action for action in actions if first[action.input] is action]
