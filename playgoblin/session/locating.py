"""Finds a thing in a game by what a person would call it: its text, its path or its name."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath
from string import digits
from typing import NamedTuple, TypeVar

from playgoblin.protocol.messages import Button, Find, Match, Matches, Screen, Target
from playgoblin.session.lockstep import Lockstep
from playgoblin.variables.captions import MARKUP, is_end_of_path, squeezed

Thing = TypeVar("Thing", bound=Button | Target)

TAKES_CLICKS = ("button", "field", "card")
"""The roles of what listens to the pointer."""


class Found(NamedTuple):
    """What a word may mean, in the order in which the game holds those things."""

    matches: Sequence[Match] = ()
    is_exact: bool = False
    """Otherwise the word is only a part of their texts or names."""
    under: str = ""
    """The path of what is under the pointer."""

    def shows(self, wanted: str) -> bool:
        """Whether that is surely there. A part of a name may be another's, as Boss is of BossDoor."""
        in_a_text = (squeezed(wanted) in squeezed(match.text) for match in self.matches)
        return bool(self.matches) and (self.is_exact or any(in_a_text))

    @property
    def is_ambiguous(self) -> bool:
        """Whether the word is a part of several different texts or names."""
        return not self.is_exact and len({squeezed(caption_of(match)) for match in self.matches}) > 1


def called(wanted: str, things: Sequence[Thing]) -> Thing | None:
    """The first thing with that text, or else with that path, or else with that name. Case does not count."""
    wanted = wanted.casefold()
    for word_for in (_label_of, _path_of, name_of_node):
        for thing in things:
            if wanted and word_for(thing).casefold() == wanted:
                return thing
    return None


def find(game: Lockstep, wanted: str, suits: Callable[[Match], object] = lambda match: True) -> Found:
    """Asks the game for what that word means best, among the things that suit the purpose."""
    if game.supports("find"):
        answer = game.ask(Find(_telling_word(wanted)))
    else:
        answer = _from_lists(game.screen(), game.targets())
    return best_matches(wanted, [match for match in answer.matches if suits(match)])._replace(
        under=answer.under
    )


def best_matches(wanted: str, matches: Sequence[Match]) -> Found:
    """Picks the likeliest meaning: a whole word before a part, and what takes clicks before the rest."""
    if not (word := squeezed(wanted)):
        return Found()
    exact: list[Callable[[Match], bool]] = [
        lambda match: squeezed(match.text) == word,
        lambda match: is_end_of_path(wanted, match.path) or _is_copy_of(word, match),
        lambda match: word in map(squeezed, (*match.names, name_of_node(match).rstrip(digits))),
    ]
    partial: list[Callable[[Match], bool]] = [
        lambda match: word in squeezed(match.text),
        lambda match: word in squeezed(name_of_node(match)),
    ]
    listening = [match for match in matches if match.role in TAKES_CLICKS]
    ranks = [(test, among) for test in exact[:1] for among in (listening, matches)]
    ranks += [(test, among) for among in (listening, matches) for test in exact[1:]]
    ranks += [(test, among) for test in partial for among in (listening, matches)]
    for test, among in ranks:
        if fitting := list(filter(test, among)):
            return Found(list(_outermost(fitting)), is_exact=test in exact)
    return Found()


def name_of_node(thing: Button | Target | Match) -> str:
    return thing.path.rpartition("/")[2]


def caption_of(match: Match) -> str:
    return match.text or name_of_node(match)


def kind_of(target: Target) -> str:
    """The name of the scene or script that a target is made from, if its kind tells."""
    file = re.search(r"[^/:]+\.\w+", target.kind)
    return PurePosixPath(file[0]).name.partition(".")[0] if file else ""


def _is_copy_of(word: str, match: Match) -> bool:
    """Whether it would have that name too, had the engine not numbered it to keep it apart from the first."""
    return name_of_node(match).startswith("@") and word in map(squeezed, match.names)


def _telling_word(wanted: str) -> str:
    """Picks a word that each match must have. Of a path, a writer looks only at the last part."""
    last_part = re.sub(MARKUP, " ", wanted).strip("/ ").rpartition("/")[2] or wanted
    return max(re.split(r"[\s_]", last_part), key=len).lower()


def _outermost(matches: Sequence[Match]) -> Iterator[Match]:
    """Leaves out the parts of a thing that are called as it is, so that it counts once."""
    paths = {match.path for match in matches if match.path}
    for match in matches:
        if paths.isdisjoint(map(str, PurePosixPath(match.path).parents)):
            yield match


def _from_lists(screen: Screen, targets: Sequence[Target]) -> Matches:
    """Stands in for a writer that cannot be asked to find. It is sure only of the pointer on a button."""
    buttons = [
        Match(button.path, "button", button.label, rect=(*button.point, 0, 0)) for button in screen.buttons
    ]
    for button in buttons:
        button.is_reached = button.path == screen.aimed_at
    others = [Match(card.path, "card", card.label, rect=(*card.point, 0, 0)) for card in screen.cards]
    cards = {card.path for card in screen.cards}
    for target in (target for target in targets if target.path not in cards):
        other = Match(target.path, names=[kind_of(target)], rect=target.rect, pos=target.pos)
        if target.role not in ("body", "area"):
            other.role = "field" if target.role == "text" else "card"
        others.append(other)
    for other in others:
        other.is_reached = screen.aimed_at in ("", other.path)
    texts = [Match("", "text", text) for text in screen.texts]
    return Matches([*buttons, *others, *texts], under=screen.aimed_at)


def _label_of(thing: Button | Target) -> str:
    return thing.label if isinstance(thing, Button) else ""


def _path_of(thing: Button | Target) -> str:
    return thing.path
