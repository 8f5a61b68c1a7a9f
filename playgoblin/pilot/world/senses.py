"""Gathers the observation that a turn begins with. It asks the game only for what some offer may need."""

from playgoblin.pilot.novelty import Novelty
from playgoblin.pilot.world.avatar import Avatar
from playgoblin.pilot.world.keymap import Keymap
from playgoblin.pilot.world.observation import Observation, Progress
from playgoblin.pilot.world.pointer import Pointer
from playgoblin.pilot.world.screen_graph import ScreenGraph
from playgoblin.pilot.world.sight import Eyes, Sight
from playgoblin.pilot.world.trail import Trail
from playgoblin.protocol.messages import Target
from playgoblin.session.session import Session

SCREEN_EVERY_S, TARGETS_EVERY_S = 1.0, 2.0
"""While a body is being steered, when turns are short and the screen matters little."""
RESPAWN_S = 3.5
"""After a death the same player is usually back this soon, and a trial of the controls takes longer."""


class Senses:
    def __init__(
        self,
        game: Session,
        avatar: Avatar,
        eyes: Eyes,
        keymap: Keymap,
        novelty: Novelty,
        pointer: Pointer,
        screens: ScreenGraph,
        trail: Trail,
    ) -> None:
        self._game = game
        self._avatar = avatar
        self._eyes = eyes
        self._keymap = keymap
        self._novelty = novelty
        self._pointer = pointer
        self._screens = screens
        self._trail = trail

    def read_screen(self) -> Sight:
        """Looks at the screen, and takes note of its buttons and of what is new on it."""
        sight = self._trail.look(max_age_s=SCREEN_EVERY_S if self._avatar.in_control else 0)
        self._screens.note(sight.signature, list(self._pointer.clickable(sight)))
        self._novelty.note_screen(sight.signature, sight.screen.texts)
        return sight

    def observe(self) -> Observation:
        game, avatar, screens, sight = self._game, self._avatar, self._screens, self.read_screen()
        state, targets = game.state, self._targets(sight)
        seeks_a_player = not state.paused and (not avatar.known_walker or avatar.out_of_control_s > RESPAWN_S)
        may_drive = not (state.paused or avatar.in_control) and state.scene in avatar.scenes_without_walker
        return Observation(
            t=game.t,
            scene=state.scene,
            loads=state.loads,
            paused=state.paused,
            in_play=game.in_play,
            focus=state.focus,
            sight=sight,
            dull_s=screens.dull_s.get(sight.signature, 0),
            shown_since=self._trail.shown_since,
            menu=self._pointer.menu(sight),
            actions=self._keymap.actions,
            targets=targets,
            listeners=self._pointer.listeners(sight, targets),
            bodies=game.bodies() if seeks_a_player or may_drive else (),
            seeks_a_player=seeks_a_player,
            may_drive=may_drive,
            footing=avatar.footing(),
            out_of_control_s=avatar.out_of_control_s,
            progress=Progress(
                novelty=self._novelty.total,
                has_played=avatar.has_played,
                has_driven=avatar.has_driven,
                saw_a_character=avatar.saw_a_character,
                has_a_walker=avatar.known_walker is not None,
                has_been_answered=self._trail.last_answer is not None,
                has_seen_its_text_go=any((state.loads, text) in self._eyes.passed for text in sight.wordings),
                has_untried_in_pause_menu=bool(screens.untried(screens.pause_menu)),
            ),
        )

    def _targets(self, sight: Sight) -> list[Target]:
        """Asks afresh only where the pointer is free to work them."""
        game = self._game
        if not (self._avatar.in_control or game.state.captured):
            return game.targets()
        if self._avatar.in_control or (sight.buttons and not game.state.paused):
            return game.targets(max_age_s=TARGETS_EVERY_S)
        return []
