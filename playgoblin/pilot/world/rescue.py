"""Brings a lost player back by the game's own means."""

from collections.abc import Callable

from playgoblin.pilot.world.pointer import SETTLE_S
from playgoblin.pilot.world.screen_graph import buttons_of
from playgoblin.pilot.world.vocabulary import AGREES, BACK, RESTARTS, TO_TITLE, words
from playgoblin.pilot.world.world import LostError, World

WORTH_A_LAUNCH_S = 100.0


def rescue(world: World, reason: str) -> None:
    """Raises LostError where the game has no means."""
    game, displacements = world.game, world.game.displacements

    def is_rescued() -> bool:
        return game.displacements != displacements or not game.state.player

    if not world.may_rescue:
        raise LostError(reason)
    if _restart_from_here(world, is_rescued):
        return
    if _click_one_that_says(world, BACK):  # The body was part of a menu, such as a page of help.
        world.lose_control()
    elif not _restart_from_the_pause_menu(world, is_rescued):
        raise LostError(reason)


def restart(world: World) -> bool:
    """With a restart key, a button on screen, or else the pause menu. Returns whether a scene was loaded."""
    loads = world.game.state.loads

    def has_worked() -> bool:
        return world.game.state.loads != loads

    return _restart_from_here(world, has_worked) or _restart_from_the_pause_menu(world, has_worked)


def give_up(world: World) -> None:
    """Ends the launch, if enough time is left for another."""
    if world.may_rescue and world.game.deadline - world.game.t > WORTH_A_LAUNCH_S:
        raise LostError("stalled")


def _restart_from_here(world: World, has_worked: Callable[[], bool]) -> bool:
    for action in world.actions.rescue:
        world.game.tap(action.input, 0.5)
        if has_worked():
            return True
    return _click_a_restart(world) and has_worked()


def _restart_from_the_pause_menu(world: World, has_worked: Callable[[], bool]) -> bool:
    pause = world.actions.pause[:1]
    # The engine's own cancel key quits some games, unless it has been seen to open a menu.
    if not pause or not (pause[0].declared or world.screens.pause_menu):
        return False
    world.game.tap(pause[0].input, SETTLE_S)
    _click_a_restart(world)
    return has_worked()


def _click_a_restart(world: World) -> bool:
    """And then Yes, if the game asks whether that was meant."""
    game = world.game
    loads, before = game.state.loads, set(buttons_of(game.screen()))
    is_clicked = _click_one_that_says(world, RESTARTS, TO_TITLE)
    if is_clicked and game.state.loads == loads and set(buttons_of(game.screen())) - before:
        _click_one_that_says(world, AGREES)
    return is_clicked


def _click_one_that_says(world: World, *wanted: frozenset[str]) -> bool:
    buttons = world.pointer.clickable(world.game.screen()).values()
    ways = (own for some in wanted for own in buttons if some.intersection(words(own.label)))
    if is_clicked := any(map(world.pointer.click, ways)):
        world.game.wait(1)
    return is_clicked
