"""The tools with which an agent plays a game itself. Their docstrings are what it reads."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult
from pydantic import Field

from playgoblin.mcp.open_games import OpenGame, open_game_with
from playgoblin.steps import parse_step

if TYPE_CHECKING:
    from playgoblin.driving.game import Game

PLAYED = "playgoblin-played"
"""Apart from the nights' report, whose findings would otherwise count as not seen."""
MAX_STEPS = 100
"""In one call, so that its reply stays one that can be read."""

GameId = Annotated[int | None, Field(description="Needed only while several games are open")]


async def playgoblin_open(
    ctx: Context,
    game: str,
    seed: int = 1,
    start: Annotated[str | None, Field(description="A saved start's name, or a scene")] = None,
    headless: Annotated[bool, Field(description="False shows the user a window, at real speed")] = True,
    config: str | None = None,
) -> CallToolResult:
    """Start `game` (a project's folder) to play it yourself, and say what it shows.

    Time passes only in playgoblin_act, so think as long as you like. The same seed and steps give the same
    game. It plays a copy: after an edit, close it and open it again. Up to four games can be open.
    """

    def launch() -> "Game":
        from playgoblin.driving.launching import launch

        return launch(game, seed=seed, start=start, headless=headless, config=config, vouched=False)

    opened = OpenGame(game)
    try:
        await opened.launch(ctx, launch)
        from playgoblin.mcp.telling import first_look

        return await opened.use(ctx, "look", partial(first_look, game_id=opened.id))
    except BaseException:  # Cancelled too: nobody would learn its id.
        opened.discard()
        raise


async def playgoblin_look(
    ctx: Context,
    picture: bool = False,
    variables: Annotated[str | None, Field(description='Words in their names, or "" for all')] = None,
    read: Annotated[list[str] | None, Field(description='Such as "Stats.gold", "count(Enemy)"')] = None,
    game_id: GameId = None,
) -> CallToolResult:
    """What an open game shows now: scene, buttons, texts, things near by. It takes no game time.

    With `variables` or `read`, it gives only those. The names are the ones for steps, rules and tests.
    """
    opened = open_game_with(game_id)
    from playgoblin.mcp.telling import look_at

    return await opened.use(ctx, "look", partial(look_at, picture=picture, words=variables, read=read or []))


async def playgoblin_act(
    ctx: Context,
    steps: Annotated[list[str], Field(min_length=1, max_length=MAX_STEPS)],
    game_id: GameId = None,
) -> CallToolResult:
    """Take steps in an open game, through real input. Says what each changed, and stops at one that fails.

    click Buy | click 2nd Strike | click (120, 40) | right-click X | double-click X | hover X | drag A to B
    click Buy beside Sword (of several rows or cards with that button)
    press jump | press Ctrl+S | hold right 1.5 | type hello | type "Bo" into Name
    walk to Merchant | face Door | turn left 90
    wait 2 | wait for Victory | wait until Stats.gold < 50 | read Stats.gold
    explore 1 (the bot plays for so many minutes) | reach shop.tscn (a scene, a screen or a function)
    save as NAME (keeps the way here as a start, for playgoblin_open, tests and every later run)

    Name a thing by its text, its name or its path. A step waits for it by itself; add "within 60" for more
    game-seconds. Keys are the game's actions, or a keyboard's.
    """
    opened = open_game_with(game_id)
    for number, step in enumerate(steps, 1):
        try:
            parse_step(step)
        except ValueError as error:
            raise ToolError(f"step {number}: {error}. No step was taken") from None
    from playgoblin.mcp.telling import take_steps

    return await opened.use(ctx, "act", partial(take_steps, steps=steps))


async def playgoblin_close(ctx: Context, out: str = PLAYED, game_id: GameId = None) -> CallToolResult:
    """End an open game, and give the findings of what was played.

    The report goes into `out`. After a mend, give that to playgoblin_verify as `report_dir`.
    """
    opened = open_game_with(game_id)
    from playgoblin.mcp.findings import of_played_game

    findings = await opened.use(ctx, "close", partial(of_played_game, out=out))
    opened.discard()
    return findings
