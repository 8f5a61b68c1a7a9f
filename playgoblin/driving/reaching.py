"""`game.reach`: gets to a place by a tape that is known to lead there, or else by exploring.

A tape begins at the game's start, with its own seed. So only a game in which nothing has been played is
launched anew with one. Later on, the pilot explores from where the game is, and nothing is thrown away.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from playgoblin.analysis.derived.features import Feature, block_features, wording
from playgoblin.analysis.derived.game_events import is_scene
from playgoblin.analysis.derived.words import short_name
from playgoblin.config import ListedScreen
from playgoblin.engines.starts import listed_starts, saved_starts, scenario_start
from playgoblin.errors import GoblinError, StepError
from playgoblin.night.archive import Archive
from playgoblin.night.saved_starts import take_in_turn, taped_start, trial_plan, working_start
from playgoblin.night.stored_ways import load_ways
from playgoblin.pilot.opening import take_steps
from playgoblin.pilot.verbs.exploring import explore
from playgoblin.pilot.verbs.reaching import (
    FunctionObjective,
    Objective,
    SceneObjective,
    TextObjective,
    call_in,
    is_scene_file,
    play_until,
)
from playgoblin.pilot.verbs.verbs import REACH_WITHIN_S
from playgoblin.project.game_names import GameNames
from playgoblin.protocol.events import Input
from playgoblin.protocol.messages import LinkClosedError
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.run import TAPE_FPS
from playgoblin.protocol.saved_start import Destination, SavedStart
from playgoblin.protocol.start import Start
from playgoblin.protocol.tape import Tape
from playgoblin.session.destination import destination_of, what_is_amiss
from playgoblin.session.launching import open_session
from playgoblin.session.looking import hint_for
from playgoblin.session.session import Session
from playgoblin.steps import ParsedStep, unquoted

if TYPE_CHECKING:
    from playgoblin.driving.effect import Effect
    from playgoblin.driving.game import Game

USUAL_REPORT = "playgoblin-report"
MAX_TAPES_TRIED = 3
"""Of the archive's, and of the saved starts. Each costs a launch, and tapes mostly go stale together."""


@dataclass(frozen=True)
class ScreenObjective(Objective):
    """A [[screen]], known by what its steps lead to."""

    shows: Destination

    def is_met(self, game: Session) -> bool:
        return not what_is_amiss(game, self.shows)


def reach(game: "Game", step: ParsedStep, report: Path | None) -> "Effect":
    if report and not report.is_dir():
        raise GoblinError(f"{report} is not a folder; name the report of an earlier night")
    config, names, is_unplayed = game.plan.config, game.target.names(), _is_unplayed(game)
    screen = next((screen for screen in config.screen if screen.name == unquoted(step.what)), None)
    if screen and is_unplayed:
        return _take_steps_to(game, screen)
    objective = _objective_of(game, screen) if screen else _objective(game, step.what, names)
    with game.driving(str(step)):
        has_far_to_go = is_unplayed and not objective.is_met(game.session)
    if taped := _tape_to(game, objective, report) if has_far_to_go else None:
        game.restart(replace(game.plan, start=taped, seed=taped.tape_seed))

    def find_a_way() -> None:
        if is_unplayed and not taped:
            take_steps(game.world, config.pilot.start_steps)
        explore(game.world, REACH_WITHIN_S if step.within is None else step.within)

    try:
        effect = game.take(step, partial(play_until, game.session, objective, find_a_way))
    except StepError as error:
        places = [*map(short_name, names.scenes()), *(screen.name for screen in config.screen)]
        if isinstance(objective, TextObjective) and (hint := hint_for(step.what, places)):
            raise type(error)(f"{error}\nNo scene or [[screen]] has that name.{hint}") from None
        raise
    if taped:
        others = [*effect.others, "the game began anew, with a tape that leads there"]
        effect = game.history[-1] = replace(effect, scene=game.scene, others=others)
    return effect


def _is_unplayed(game: "Game") -> bool:
    """Whether it was launched as usual, and has had no input."""
    is_usual = game.plan.start == listed_starts(game.plan.config, game.target.folder)[0]
    return is_usual and not any(event.data.hold for event in game.run_so_far().of(Input))


def _objective(game: "Game", words: str, names: GameNames) -> Objective:
    """Raises GoblinError, with the nearest names, for a scene or a function that the game does not have."""
    if not unquoted(words).strip():
        raise GoblinError("reach takes a scene, a text, a [[screen]] or a function")
    if is_scene_file(words) or any(is_scene(scene, words) for scene in names.scenes()):
        if fault := names.why_no_scene(words):
            raise GoblinError(fault)
        return SceneObjective(words)
    if call := call_in(words):
        if fault := names.why_no_function(call):
            raise GoblinError(fault)
        blocks = block_features(game.plan.game.code)
        if firsts := game.plan.game.blocks_of(call):
            return FunctionObjective({number: blocks[number] for number in firsts})
    return TextObjective(unquoted(words))


def _take_steps_to(game: "Game", screen: ListedScreen) -> "Effect":
    start = scenario_start(screen, game.plan.config, game.target.folder)
    if start != game.plan.start:
        game.restart(replace(game.plan, start=start))
    effects = [game.do(step) for step in screen.steps]
    return effects[-1] if effects else game.wait(0)


def _objective_of(game: "Game", screen: ListedScreen) -> Objective:
    """Looks at the screen in a launch of its own, since its steps lead there only from the game's start."""
    plan = trial_plan(game.plan, scenario_start(screen, game.plan.config, game.target.folder))
    fault = "the game ended on the way"
    with suppress(LinkClosedError), open_session(plan) as other:
        if not (fault := take_in_turn(other, screen.steps, plan)):
            other.catch_up()
            shown = destination_of(other, read_run(plan.folder))
            return ScreenObjective(Destination(shown.scene, buttons=shown.buttons, texts=shown.texts))
    raise StepError(f"the steps of the [[screen]] “{screen.name}” do not lead there: {fault}")


def _tape_to(game: "Game", objective: Objective, report: Path | None) -> Start | None:
    """Tries tapes in launches of their own. Gives the first that leads there, cut where it does."""
    sources = (_archived_ways(game, objective, report), _saved_ways(game, objective))
    for start in (start for ways in sources for start in islice(ways, MAX_TAPES_TRIED)):
        assert start.tape
        tape = Tape.of(read_run(start.tape.parent), (start.tape_frames or 0) / TAPE_FPS)
        plan = trial_plan(game.plan, start.without_tape(), seed=start.tape_seed)
        with suppress(GoblinError, LinkClosedError):
            with open_session(plan) as trial:
                play_until(trial, objective, partial(trial.play, tape))
            return replace(Start.from_tape(read_run(plan.folder), trial.state.frame), steps=start.steps)
    return None


def _archived_ways(game: "Game", objective: Objective, report: Path | None) -> Iterator[Start]:
    """The shortest first, of those that were played with the arguments that the game has now."""
    project = game.target.folder
    archive = Archive(listed_starts(game.plan.config, project), set(saved_starts(project)))
    for folder in [report] if report else (Path(USUAL_REPORT), project / USUAL_REPORT):
        load_ways(archive, folder)
    ways = (way.start for feature, way in sorted(archive.ways.items()) if objective.is_shown_by(feature))
    usable = dict.fromkeys(start for start in ways if start.has_the_args_of(game.plan.start))
    return iter(sorted(usable, key=lambda start: start.tape_frames or 0))


def _saved_ways(game: "Game", objective: Objective) -> Iterator[Start]:
    """First those that end there, made anew if they have gone stale. The others may pass by."""
    passing = []
    for folder in saved_starts(game.target.folder).values():
        with suppress(GoblinError):  # It would only have saved time.
            saved = SavedStart.read(folder)
            if not (start := taped_start(saved)).has_the_args_of(game.plan.start):
                continue
            if any(map(objective.is_shown_by, _features_at(saved.leads_to))):
                yield working_start(saved, game.plan)
            else:
                passing.append(replace(start, steps=()))  # Its steps would go too far.
    yield from passing


def _features_at(destination: Destination) -> Iterator[Feature]:
    yield Feature("scene", destination.scene)
    for text in (*destination.texts, *destination.buttons.values()):
        yield Feature("text", wording(text))
