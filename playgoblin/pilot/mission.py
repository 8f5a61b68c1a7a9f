"""One run of free play, from its start steps to its end."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from playgoblin.config import Config
from playgoblin.pilot.loop import Loop, all_skills
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.novelty import Novelty
from playgoblin.pilot.opening import take_steps
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.levers import LeverFinder
from playgoblin.pilot.world.rescue import LostError
from playgoblin.pilot.world.temper import Temper
from playgoblin.pilot.world.world import World
from playgoblin.protocol.events import SetupError
from playgoblin.session.lockstep import TimeUpError
from playgoblin.session.session import Session

START_UP_S = 1.0
"""Before the first input, while the game builds its first scene."""
GLANCE_S = 5.0
"""Of play, in a run that is only a glance."""
DULL_START_S = 20.0
"""A level start with no player ends after so long with nothing new, since its scene may be only a prop."""
SEEDS_BETWEEN_LAUNCHES = 1_000_000
FIRST_LAUNCH_FOR_LAWS = 100
"""Such a run shares its seed with an ordinary one, and should make other choices."""


@dataclass(frozen=True)
class Mission:
    seed: int
    seconds: float
    config: Config
    memory: Memory = field(default_factory=Memory)
    is_boxed: bool = False
    """Nothing that the game buys, deletes or sends is real."""
    is_level_start: bool = False
    """It begins past the menus that the start steps are for, in a scene that may have no player."""
    has_a_save: bool = False
    tests_laws: bool = False
    only_loads: bool = False
    """It is the short launch after a run for the laws, which has no time to seek a player."""
    launch: int = 0
    """How many launches of this run came before. Each makes other choices."""
    glance: bool = False
    """Only get into play, take a few steps and a picture, and stop."""


def play(game: Session, mission: Mission, progress: Callable[[float], None] = lambda seconds: None) -> None:
    game.deadline = game.t + mission.seconds
    reason, settings = "completed", mission.config.pilot
    launch = mission.launch + (FIRST_LAUNCH_FOR_LAWS if mission.tests_laws else 0)
    seed, began = mission.seed + SEEDS_BETWEEN_LAUNCHES * launch, game.t
    temper = Temper.of(seed, has_a_save=mission.has_a_save, tests_laws=mission.tests_laws)
    world = World(game, mission.config, seed, mission.memory, is_boxed=mission.is_boxed, temper=temper)
    loop = Loop(world, list(all_skills(world).values()))
    avatar, novelty = world.get(Avatar), world.get(Novelty)
    game.observers.append(lambda: progress(game.t - began))
    try:
        with suppress(TimeUpError):
            game.wait(START_UP_S)
            if began < START_UP_S and not mission.is_level_start:  # Not after a tape, which has taken them.
                take_steps(world, settings.start_steps)
            world.get(LeverFinder).begin()
            news_t, known = game.t, 0.0
            while not (mission.is_level_start and not avatar.has_played and game.t - news_t > DULL_START_S):
                loop.take_turn()
                if novelty.total > known:
                    news_t, known = game.t, novelty.total
                if mission.glance and avatar.has_played:
                    game.deadline = min(game.deadline, game.t + GLANCE_S)
    except LostError as lost:
        reason = str(lost)
    avatar.lose_control()
    if mission.glance:
        game.picture()
    was_found_before = any(scene.visited for scene in mission.memory.scenes.values()) and began > START_UP_S
    is_excused = avatar.has_played or avatar.has_driven or mission.is_level_start or was_found_before
    if not (is_excused or mission.only_loads) and (avatar.saw_a_character or settings.player):
        named = settings.player and f"[pilot] player is “{settings.player}”."
        advice = named or "[pilot] start_steps or player may help."
        game.log(SetupError(fatal=False), f"The pilot found no body that answers to the controls. {advice}")
    game.close(reason)
