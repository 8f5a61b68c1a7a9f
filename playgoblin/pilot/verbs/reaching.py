"""Says when a game has got to a scene, a screen or a function, and stops play there."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from playgoblin.analysis.derived.features import Feature, wording
from playgoblin.analysis.derived.game_events import is_scene, scene_called
from playgoblin.analysis.derived.words import duration, short_name
from playgoblin.errors import StepError
from playgoblin.pilot.verbs.giving import FRAME_S, give
from playgoblin.session.locating import find
from playgoblin.session.looking import hint_for, listed, quoted
from playgoblin.session.session import Session
from playgoblin.steps import unquoted
from playgoblin.variables.captions import squeezed
from playgoblin.variables.triggers import TriggerWords

NOTE_BUTTONS_S = 0.5
"""How often the buttons are noted, for the message of a miss."""

_SCENE_FILE = re.compile(r".+\.(tscn|scn|unity|umap|html)")
_FUNCTION = re.compile(r"[A-Za-z_][\w/:.]*\.[A-Za-z_]\w*(\(\))?|[A-Za-z_]\w*\(\)")


class Objective(ABC):
    """Somewhere that play is to get to."""

    @abstractmethod
    def is_met(self, game: Session) -> bool: ...

    def is_shown_by(self, feature: Feature) -> bool:
        """Whether a tape to that feature is likely to lead there."""
        return False


@dataclass(frozen=True)
class SceneObjective(Objective):
    """The current scene, or one that is shown within it, such as a shop's."""

    words: str

    def is_met(self, game: Session) -> bool:
        if scene_called(self.words, game.state):
            return True
        stem = PurePosixPath(self.words).stem
        return bool(find(game, stem, lambda match: match.rect and stem in match.names).matches)

    def is_shown_by(self, feature: Feature) -> bool:
        return feature.kind in ("scene", "screen") and is_scene(feature.name, self.words)


@dataclass(frozen=True)
class TextObjective(Objective):
    """Whole words of a text or a button. Where an engine's scenes are not known, a scene's name will do."""

    words: str

    def is_met(self, game: Session) -> bool:
        screen, spaced = game.screen(), r"\s+".join(map(re.escape, self.words.split()))
        texts = (*screen.texts, *(button.label for button in (*screen.buttons, *screen.cards)))
        is_shown = any(re.search(rf"(?<!\w){spaced}(?!\w)", text, re.IGNORECASE) for text in texts)
        return is_shown or is_scene(game.state.scene, self.words)

    def is_shown_by(self, feature: Feature) -> bool:
        if feature.kind == "scene":
            return is_scene(feature.name, self.words)
        letters = wording(self.words).casefold()
        return feature.kind in ("text", "button") and bool(letters) and letters in feature.name.casefold()


@dataclass(frozen=True)
class FunctionObjective(Objective):
    """It is met once the function has run in this launch."""

    blocks: Mapping[int, Feature]

    def is_met(self, game: Session) -> bool:
        return not game.blocks_run.isdisjoint(self.blocks)

    def is_shown_by(self, feature: Feature) -> bool:
        return any((feature.file, feature.name) == (block.file, block.name) for block in self.blocks.values())


def is_scene_file(words: str) -> bool:
    return _SCENE_FILE.fullmatch(words) is not None


def call_in(words: str) -> TriggerWords | None:
    """Reads "Shop.buy" or "buy()"."""
    if _FUNCTION.fullmatch(words) and not is_scene_file(words):
        return TriggerWords("call", words.removesuffix("()"))
    return None


def objective_in(words: str, blocks: Mapping[int, Feature]) -> Objective:
    """Says what the words mean to one who has only the outline of the game's code, and not its files."""
    if is_scene_file(words):
        return SceneObjective(words)
    if call := call_in(words):
        owner, name = call.function
        alike = {number: block for number, block in blocks.items() if block.name == name}
        stem = squeezed(owner.removesuffix(".gd"))
        owned = {n: block for n, block in alike.items() if squeezed(PurePosixPath(block.file).stem) == stem}
        if alike:
            return FunctionObjective(owned or alike)
    return TextObjective(unquoted(words))


class _MetError(Exception):
    """Cuts play short once the objective is met."""


def play_until(game: Session, objective: Objective, play: Callable[[], object]) -> None:
    """Lets `play` go on until the objective is met. If it ends first, StepError says how far it got."""
    began = game.t
    scenes: dict[str, None] = {}
    labels: dict[str, None] = {}

    def watch() -> None:
        if objective.is_met(game):
            raise _MetError
        scenes[short_name(game.state.scene)] = None
        buttons = game.screen(max_age_s=NOTE_BUTTONS_S).buttons
        labels.update({button.label: None for button in buttons if button.label})

    game.observers.append(watch)
    try:
        watch()
        play()
    except _MetError:
        pass
    else:
        hint = hint_for(objective.words, labels) if isinstance(objective, TextObjective) else ""
        buttons = f"the buttons {listed(map(quoted, labels))}" if labels else "no button"
        raise StepError(
            f"it was not reached in {duration(game.t - began)} of play.{hint} The pilot got to "
            f"{listed(scenes)}, and saw {buttons}. The game is now in {short_name(game.state.scene)}"
        )
    finally:
        game.observers.remove(watch)
    if game.held:
        give(game, (), FRAME_S)
