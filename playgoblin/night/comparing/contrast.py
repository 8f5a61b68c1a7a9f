"""Holds the views of two builds against each other, reading by reading."""

import math
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial

from playgoblin.night.comparing.mismatch import PLAYER, Mismatch, Subject, unnumbered
from playgoblin.night.comparing.pairing import Member, Pairing
from playgoblin.night.comparing.view import View
from playgoblin.protocol.differences import DifferenceKind
from playgoblin.protocol.messages import Fact, Sound
from playgoblin.variables.comparing import is_equal
from playgoblin.variables.names import root_of

Respelling = Callable[[str], str]
"""Puts a name of one build's in the words that both share."""

KINDS_OF_FACTS: dict[str, DifferenceKind] = {"text": "text", "position": "position", "rotation": "position"}

_FACTS_OF_PLACE = ("position", "rotation", "scale", "size")
_NODE_NUMBER = re.compile(r"(?<=\w@)\d+")


class Contrast:
    """Only what both builds have is compared. A thing that only one has counts if it is seen or heard."""

    def __init__(self, old: View, new: View, respell_old: Respelling, respell_new: Respelling) -> None:
        self._old, self._new = old, new
        self._respell_old, self._respell_new = respell_old, respell_new
        self._holders = Pairing(
            partial(_holder_likenesses, old, respell_old), partial(_holder_likenesses, new, respell_new)
        )
        self._things = Pairing(
            partial(_thing_likenesses, old, respell_old), partial(_thing_likenesses, new, respell_new)
        )
        self._has_moved = False

    def update(self) -> list[Mismatch]:
        """Gives the mismatches among all that has changed in the latest readings."""
        old, new = self._old, self._new
        if old.has_ended or new.has_ended:
            ending = Mismatch(Subject("ending"), old.has_ended, new.has_ended, before=False)
            return [ending] if ending.old != ending.new else []
        return [*self._states(), *self._variables(), *self._scenery(), *self._sounds()]

    def _differ(self, old: Fact, new: Fact) -> bool:
        if old == new:
            return False
        if isinstance(old, str) and isinstance(new, str):
            return _NODE_NUMBER.sub("", self._respell_old(old)) != _NODE_NUMBER.sub(
                "", self._respell_new(new)
            )
        if isinstance(old, tuple) and isinstance(new, tuple) and len(old) == len(new):
            return not all(map(is_equal, old, new))
        is_number = isinstance(old, int | float) and isinstance(new, int | float)
        return not (is_number and is_equal(old, new))

    def _states(self) -> Iterator[Mismatch]:
        old, new, last = self._old.state, self._new.state, self._new.last_state
        if self._differ(old.scene, new.scene):
            yield Mismatch(Subject("scene"), old.scene, new.scene, last.scene, files=(old.scene, new.scene))
        if old.paused != new.paused:
            yield Mismatch(Subject("scene", aspect="paused"), old.paused, new.paused, last.paused)
        if old.player and new.player and self._differ(old.player.pos, new.player.pos):
            yield Mismatch(PLAYER, old.player.pos, new.player.pos, last.player.pos if last.player else None)

    def _variables(self) -> Iterator[Mismatch]:
        old, new, holders = self._old, self._new, self._holders
        holders.remove(old.holders_went, new.holders_went)
        fresh = dict(_pair_newcomers(holders, old.holders, old.holders_came, new.holders, new.holders_came))
        touched = [*fresh, *old.replaced_values, *map(holders.old_of.get, new.replaced_values)]
        for holder in dict.fromkeys(touched):
            if holder is None or (partner := holders.new_of.get(holder)) is None:
                continue
            old_values, new_values = old.values.held[holder], new.values.held[partner]
            replaced = old.replaced_values.get(holder, {}) | new.replaced_values.get(partner, {})
            for path in new_values if holder in fresh else replaced:
                if (
                    path in old_values
                    and path in new_values
                    and self._differ(old_values[path], new_values[path])
                ):
                    yield Mismatch(
                        Subject("variable", partner, path),
                        old_values[path],
                        new_values[path],
                        replaced.get(path),
                        is_initial=holder in fresh,
                        holder=partner,
                        names=tuple(new.values.roots_of(partner)),
                    )

    def _scenery(self) -> Iterator[Mismatch]:
        old, new, things = self._old, self._new, self._things
        were_lone = set(things.lone_old), set(things.lone_new)
        things.remove(old.things_went, new.things_went)
        fresh = dict(_pair_newcomers(things, old.things, old.things_came, new.things, new.things_came))
        touched = [*fresh, *old.replaced_facts, *map(things.old_of.get, new.replaced_facts)]
        facts = [
            mismatch
            for number in dict.fromkeys(touched)
            if number is not None and (partner := things.new_of.get(number)) is not None
            for mismatch in self._facts(number, partner, is_fresh=number in fresh)
        ]
        # What a thing covers tells of the order of drawing only while all things are where they were.
        self._has_moved |= any(one.subject.aspect in _FACTS_OF_PLACE for one in facts)
        is_rearranged = self._has_moved or things.lone_old or things.lone_new
        yield from (one for one in facts if not (is_rearranged and one.subject.aspect == "covers"))
        if old.is_whole and new.is_whole:
            for number in things.lone_old:
                if number not in were_lone[0]:
                    yield _presence(old, number, is_old=True)
            for number in things.lone_new:
                if number not in were_lone[1]:
                    yield _presence(new, number, is_old=False)

    def _facts(self, number: int, partner: int, *, is_fresh: bool) -> Iterator[Mismatch]:
        old_facts, new_facts, thing = (
            self._old.facts[number],
            self._new.facts[partner],
            self._new.things[partner],
        )
        replaced = self._old.replaced_facts.get(number, {}) | self._new.replaced_facts.get(partner, {})
        for name in new_facts if is_fresh else replaced:
            if name not in old_facts or name not in new_facts:
                continue
            old, new = old_facts[name], new_facts[name]
            # A player reads a text as it stands, whatever was renamed.
            if old != new if name == "text" else self._differ(old, new):
                yield Mismatch(
                    Subject(KINDS_OF_FACTS.get(name, "look"), thing.path, name),
                    old,
                    new,
                    replaced.get(name),
                    is_initial=is_fresh,
                    holder=thing.holder,
                    names=(*self._new.values.roots_of(thing.holder), thing.kind),
                    files=thing.files,
                )

    def _sounds(self) -> Iterator[Mismatch]:
        old = _by_file(self._old.sounds, self._respell_old)
        new = _by_file(self._new.sounds, self._respell_new)
        for file in {**old, **new}:
            were, are = old.get(file, []), new.get(file, [])
            mismatch = partial(Mismatch, names=((are or were)[0].path,), files=(file,))
            if len(were) != len(are):
                yield mismatch(Subject("sound", file, "plays"), len(were), len(are), 0)
                continue
            for aspect in ("volume_db", "pitch"):
                was, now = (tuple(sorted(getattr(one, aspect) for one in side)) for side in (were, are))
                if self._differ(was, now):
                    yield mismatch(
                        Subject("sound", file, aspect), math.fsum(was) / len(was), math.fsum(now) / len(now)
                    )


def _pair_newcomers(
    pairing: Pairing[Member],
    old: Iterable[Member],
    old_came: set[Member],
    new: Iterable[Member],
    new_came: set[Member],
) -> list[tuple[Member, Member]]:
    """They are taken in the order in which their writers listed them."""
    if not (old_came or new_came):
        return []
    return pairing.add((one for one in old if one in old_came), (one for one in new if one in new_came))


def _holder_likenesses(view: View, respell: Respelling, holder: str) -> Sequence[Hashable]:
    values, name = view.values.held[holder], respell(holder)
    state, roots = frozenset(values.items()), [respell(root) for root in view.values.roots_of(holder)]
    paths = frozenset(map(respell, values))
    return (
        (name, state),
        (root_of(name), state),
        name,
        root_of(name),
        (tuple(roots[1:]), paths),
        state or None,
    )


def _thing_likenesses(view: View, respell: Respelling, number: int) -> Sequence[Hashable]:
    thing, facts = view.things[number], view.facts[number]
    path = unnumbered(respell(thing.path))
    state = frozenset(
        (name, respell(fact) if isinstance(fact, str) else fact) for name, fact in facts.items()
    )
    return (path, state), (thing.kind, state), (path, thing.kind), (path.rpartition("/")[2], thing.kind)


def _presence(view: View, number: int, *, is_old: bool) -> Mismatch:
    thing, has_come = view.things[number], number in view.things_came
    return Mismatch(
        Subject("presence", thing.path),
        old=is_old,
        new=not is_old,
        before=not has_come,
        holder=thing.holder,
        names=(*view.values.roots_of(thing.holder), thing.kind),
        files=(*thing.files, str(view.facts[number].get("image") or "")),
        text=str(view.facts[number].get("text") or ""),
        has_a_place="position" in view.facts[number],
    )


def _by_file(sounds: Iterable[Sound], respell: Respelling) -> dict[str, list[Sound]]:
    by_file: dict[str, list[Sound]] = {}
    for sound in sounds:
        by_file.setdefault(respell(sound.file), []).append(sound)
    return by_file
