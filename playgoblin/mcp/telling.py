"""Tells an agent in few words what an open game shows, and what its steps did."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import PIL.Image
from mcp.server.mcpserver import Image
from mcp.types import CallToolResult, ContentBlock

from playgoblin.driving.effect import Effect
from playgoblin.driving.game import Game
from playgoblin.driving.held_game import GameEndedError
from playgoblin.driving.scrubbing import scrubber_for
from playgoblin.errors import GoblinError
from playgoblin.mcp.replies import reply
from playgoblin.mcp.variable_search import search_variables
from playgoblin.protocol.messages import GetBindings
from playgoblin.session.looking import listed

EXAMPLES_OF_EARLIER_STEPS = 3
"""Of each kind of change."""
MAX_LETTERS = 3000
"""Of one step's effect, or of one value, which may be a whole table."""


def first_look(game: Game, game_id: int) -> CallToolResult:
    with game.driving("look"):
        bindings = game.session.ask(GetBindings()).bindings
    actions = (binding.action for binding in bindings if not binding.built_in)
    extras = {"actions": listed(actions), "errors": listed(map(str, game.errors))}
    return _reply(game, {"game_id": game_id, **_shown(game), **extras})


def look_at(game: Game, *, picture: bool, words: str | None, read: Sequence[str]) -> CallToolResult:
    told = _shown(game) if words is None and not read else {}
    if words is not None:
        with game.driving("look"):
            values = game.session.values()
        told |= search_variables(
            values, words, (name for effect in game.history for name in effect.variables)
        )
    told["read"] = {expression: _read(game, expression) for expression in read}
    if not picture:
        return _reply(game, told)
    file = game.picture()
    return _reply(game, told | {"picture": _scale_of(file, game)}, [Image(file).to_image_content()])


def take_steps(game: Game, steps: Sequence[str]) -> CallToolResult:
    """A step that fails makes the reply an error, which still says what the earlier ones did."""
    effects: list[Effect] = []
    for number, step in enumerate(steps, 1):
        try:
            effects.append(game.do(step))
        except GoblinError as error:
            failure = {"failed_step": number, "why": str(error), "not_taken": steps[number:]}
            if isinstance(error, GameEndedError):
                failure["next"] = "playgoblin_close gives the findings"
            result = _reply(game, {"did": _in_words(effects)} | failure)
            result.is_error = True
            return result
    return _reply(game, {"did": _in_words(effects)})


def _in_words(effects: Sequence[Effect]) -> list[str]:
    """Tells the last step in full, since the agent goes on from there."""
    earlier = (
        f"{effect.step}: {'; '.join(effect.changes(EXAMPLES_OF_EARLIER_STEPS))}" if effect else str(effect)
        for effect in effects[:-1]
    )
    return [_cut(words) for words in (*earlier, *map(str, effects[-1:]))]


def _shown(game: Game) -> dict[str, Any]:
    rows = (row.partition(": ") for row in str(game.look()).splitlines())
    return {title.lower(): row for title, _, row in rows}


def _scale_of(picture: Path, game: Game) -> str:
    """Says how a point of the picture becomes one for a step, since pictures are smaller than the window."""
    with game.driving("look"), PIL.Image.open(picture) as image:
        scale = game.session.screen().size[0] / image.width
        size = f"{image.width} x {image.height} px"
    return f"{size}. For a step such as click (x, y), multiply by {scale:.3g}" if scale else size


def _read(game: Game, expression: str) -> object:
    try:
        value = game.read(expression)
    except GameEndedError:
        raise
    except GoblinError as error:
        return {"error": str(error)}
    return value if _is_plain(value) else _cut(repr(value))


def _is_plain(value: object) -> bool:
    """Whether it is short, and JSON can spell it. JSON has no NaN."""
    try:
        return len(json.dumps(value, allow_nan=False)) <= MAX_LETTERS
    except (TypeError, ValueError):
        return False


def _cut(text: str) -> str:
    return text if len(text) <= MAX_LETTERS else f"{text[:MAX_LETTERS]}... ({len(text)} letters)"


def _reply(game: Game, told: dict[str, Any], pictures: Sequence[ContentBlock] = ()) -> CallToolResult:
    """Leaves out what is empty, and takes the secrets out of the rest."""
    said = {key: value for key, value in told.items() if value}
    return reply(scrubber_for(game.plan).value(said) | {"t": round(game.time, 1)}, pictures)
