"""Tries a saved start on today's build: first its tape, and then its steps."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

from playgoblin.analysis.derived.game_events import TAPED_START
from playgoblin.engines.launch import AS_REPLAY, RunPlan, never
from playgoblin.errors import GoblinError
from playgoblin.night.tapes import read_tape
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.verbs.giving import give
from playgoblin.pilot.verbs.verbs import BEFORE_THE_FIRST_INPUT_S, Verbs
from playgoblin.pilot.world.world import World
from playgoblin.protocol.files import EVENTS
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.saved_start import SavedStart
from playgoblin.protocol.start import Start
from playgoblin.session.destination import is_exactly_at, what_is_amiss
from playgoblin.session.launching import LaunchedSession, open_session
from playgoblin.session.units import Units
from playgoblin.steps import parse_step


class StaleStartError(GoblinError):
    """Neither the tape nor the steps of a saved start lead where they did."""

    def __init__(self, saved: SavedStart, reason: str, launch: Path) -> None:
        super().__init__(
            f"The saved start “{saved.name}” no longer leads where it did.\n"
            f"Why: {reason.rstrip('.')}. Save it again, or delete its folder."
        )
        self.launch = launch
        """The run folder of the last try."""


def taped_start(saved: SavedStart) -> Start:
    start = Start.from_tape(read_tape(saved.folder), saved.frames)
    return replace(start, name=TAPED_START + saved.name, steps=saved.steps)


def working_start(saved: SavedStart, like: RunPlan, should_stop: Callable[[], bool] = never) -> Start:
    """Gives a start whose tape leads to the saved start's place on this build, or raises StaleStartError.

    Where the saved tape ends even a little otherwise, the steps are taken, and a new tape is made of that.
    """
    taped = taped_start(saved)
    tape_fault = steps_fault = "the game ended on the way"
    with open_session(trial_plan(like, taped), should_stop, supervised=True) as game:
        if is_exactly_at(game, saved.leads_to):
            return taped
        tape_fault = what_is_amiss(game, saved.leads_to)
    by_steps = trial_plan(like, taped.without_tape(), seed=taped.tape_seed)
    with open_session(by_steps, should_stop, supervised=True) as game:
        steps_fault = take_in_turn(game, saved.steps, by_steps) or what_is_amiss(game, saved.leads_to)
    if not steps_fault:
        return replace(taped, tape=by_steps.folder / EVENTS, tape_frames=game.state.frame)
    if not tape_fault:  # A button that is only renamed stops the steps, and not the tape.
        return taped
    raise StaleStartError(saved, steps_fault, by_steps.folder)


def trial_plan(like: RunPlan, start: Start, *, seed: int = 1) -> RunPlan:
    """Plans a launch that only finds something out. Its folder lasts for as long as the game is open."""
    folder = Path(mkdtemp(prefix="trial-", dir=like.game.scratch), "trial")
    return RunPlan(like.game, folder, like.config, like.display, seed=seed, start=start, flags=AS_REPLAY)


def take_in_turn(game: LaunchedSession, steps: Sequence[str], plan: RunPlan) -> str:
    """Takes steps as a test would, until one fails. Returns what went wrong, if anything did."""
    memory = Memory()
    memory.learn_code(plan.game.code)
    world = World(game, plan.config, plan.seed, memory, is_boxed=game.is_boxed)
    verbs = Verbs(game, lambda: world)
    give(game, (), BEFORE_THE_FIRST_INPUT_S)
    game.catch_up()
    game.units = Units.of(read_run(plan.folder).start)
    for step in steps:
        try:
            verbs.do(parse_step(step))
        except GoblinError as error:
            return f"its step “{step}” failed: {error}"
    return ""
