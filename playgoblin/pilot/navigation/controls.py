"""What the pilot has learned of moving the player, and how to head in a direction with it."""

import math
from dataclasses import astuple, dataclass, field
from functools import lru_cache
from itertools import combinations

from playgoblin.pilot.world.actions import Action
from playgoblin.protocol.events import Learned
from playgoblin.protocol.messages import Flat
from playgoblin.session.session import Session

ALIGNED_RAD, AHEAD_RAD = 0.2, 0.7
"""With tank controls, the player turns until it is within the first, and drives once within the second."""
LOOKING_THERE_RAD, MOST_LOOK_RAD = 0.15, 0.6
"""A first-person view is turned if it is off by more than the first, and by the second at most."""
LEAST_FALL_S = 0.05
OPPOSED = 0.5
"""Two moves whose sum is shorter than this undo each other."""
BETTER_FIT = 1e-9


@dataclass(frozen=True)
class Jump:
    height: float
    rise_s: float
    fall_s: float

    def airtime(self, climb: float) -> float:
        """Seconds from take-off to landing that much higher."""
        return self.rise_s + self.fall_s * math.sqrt(max(0.0, 1 - climb / self.height))

    @property
    def gravity(self) -> float:
        return 2 * self.height / max(self.fall_s, LEAST_FALL_S) ** 2


@dataclass
class Controls:
    moves: dict[Action, Flat] = field(default_factory=dict)
    """Each move's direction, in the frame of the camera or, with `turns`, of the body."""
    turns: dict[Action, int] = field(default_factory=dict)
    """For tank controls: the sign of the turn that each action makes."""
    dead: list[Action] = field(default_factory=list)
    speed: float = 1.0
    jump_action: Action | None = None
    jump: Jump | None = None
    double_jump: Jump | None = None
    look_rad_per_count: float = 0.0
    first_person: bool = False
    diagonals: bool = True

    @property
    def best_jump(self) -> Jump | None:
        return self.double_jump or self.jump

    @property
    def jump_keys(self) -> list[str]:
        return [self.jump_action.input] if self.jump_action else []

    def describe(self, game: Session) -> Learned:
        genres = {
            "plan": "first person" if self.first_person else "third person",
            "side": "side-scroller",
            "top": "top-down",
        }
        return Learned(
            genre=genres[game.view],
            moves={action.name: action.input for action in (*self.moves, *self.turns)},
            jump=self.jump_action.input if self.jump_action else "",
            jump_m=round(self.best_jump.height, 2) if self.best_jump else 0,
            double_jump=self.double_jump is not None,
            mouse_look=self.look_rad_per_count != 0,
            directions={action.name: way for action, way in self.moves.items()},
            turns={action.name: sign for action, sign in self.turns.items()},
            speed=round(self.speed, 2),
            arcs=[astuple(jump) for jump in (self.jump, self.double_jump) if jump],
            rad_per_count=self.look_rad_per_count,
        )

    @classmethod
    def recall(cls, learned: Learned, game: Session) -> "Controls":
        """The controls that an earlier run described."""
        actions = {name: Action(name, key) for name, key in learned.moves.items()}
        jump, double_jump, *_ = [*(Jump(*arc) for arc in learned.arcs), None, None]
        game.top_speed = max(game.top_speed, 2 * learned.speed)
        return cls(
            moves={actions[name]: way for name, way in learned.directions.items() if name in actions},
            turns={actions[name]: sign for name, sign in learned.turns.items() if name in actions},
            speed=learned.speed or 1.0,
            jump_action=Action("jump", learned.jump) if learned.jump else None,
            jump=jump,
            double_jump=double_jump,
            look_rad_per_count=learned.rad_per_count,
            first_person=learned.genre == "first person",
            diagonals=game.body.size is not None,
        )

    def go_every_way(self, game: Session) -> bool:
        return len(self.moves) + len(self.turns) == (2 if game.view == "side" else 4)

    def reach(self, jump: Jump, climb: float) -> float:
        return self.speed * jump.airtime(climb)

    def toward(self, game: Session, direction: Flat) -> list[str]:
        """The inputs that best move the player that way."""
        du, dv = rotate(direction, -frame_heading(game, body=bool(self.turns)))
        if self.turns:
            return self._tank(du, dv)
        best_fit, best = 0.0, list[str]()
        for inputs, (u, v) in _chords(tuple(self.moves.items()), 2 if self.diagonals else 1):
            if (fit := u * du + v * dv) > best_fit + BETTER_FIT:
                best_fit, best = fit, inputs
        return best.copy()

    def look_toward(self, game: Session, direction: Flat) -> Flat | None:
        """Mouse counts that turn a first-person view part of the way, so that it sees where it goes."""
        if not (self.first_person and self.look_rad_per_count):
            return None
        du, dv = rotate(direction, -frame_heading(game, body=False))
        off = math.atan2(-game.ahead * du, game.ahead * dv)
        if abs(off) <= LOOKING_THERE_RAD:
            return None
        return round(max(-MOST_LOOK_RAD, min(MOST_LOOK_RAD, off)) / self.look_rad_per_count), 0

    def _tank(self, du: float, dv: float) -> list[str]:
        ahead, (u, v) = next(iter(self.moves.items()))
        off = math.atan2(u * dv - v * du, u * du + v * dv)
        turning = [action.input for action, sign in self.turns.items() if sign * off > ALIGNED_RAD]
        return [*turning, ahead.input] if abs(off) < AHEAD_RAD else turning


@lru_cache(8)
def _chords(moves: tuple[tuple[Action, Flat], ...], most_keys: int) -> list[tuple[list[str], Flat]]:
    """Each set of so many moves or fewer, as its inputs and the direction in which they go together."""
    chords = []
    for count in range(1, most_keys + 1):
        for chosen in combinations(moves, count):
            u, v = (sum(way[axis] for _, way in chosen) for axis in (0, 1))
            if (length := math.hypot(u, v)) > OPPOSED:
                chords.append(([action.input for action, _ in chosen], (u / length, v / length)))
    return chords


def frame_heading(game: Session, *, body: bool) -> float:
    pose = game.state.player if body else game.state.camera if game.view == "plan" else None
    return pose.heading if pose else 0.0


def rotate(direction: Flat, angle: float) -> Flat:
    cos, sin = math.cos(angle), math.sin(angle)
    return direction[0] * cos - direction[1] * sin, direction[0] * sin + direction[1] * cos


def turn_between(before: float, after: float) -> float:
    return (after - before + math.pi) % math.tau - math.pi
