"""A running game, as its holder sees it. Places are (u, v) along the ground, and then height."""

import math
from collections.abc import Sequence

from playgoblin.analysis.derived.space import View, from_map, to_map, view_of
from playgoblin.protocol.events import PlayerFound, Vec
from playgoblin.protocol.messages import CastRays, End, Follow, Hits, Link
from playgoblin.protocol.tape import Tape
from playgoblin.session.lockstep import Lockstep
from playgoblin.session.tape import play_tape
from playgoblin.session.units import Units

Ray = tuple[Vec, Vec]

MAX_RAYS_A_REQUEST = 2000
DISPLACED_M, DISPLACED_SPEEDS = 1.5, 3
"""A player that outruns so many times its top speed, by its height and so much more, was put there."""


class Session(Lockstep):
    """Time passes in the game only when a method here asks for it."""

    def __init__(self, link: Link, seconds: float = math.inf) -> None:
        super().__init__(link, seconds)
        self.body = PlayerFound()
        self.path = ""
        self.units = Units()
        self.view: View = "plan"
        self.pos: Vec = (0, 0, 0)
        self.velocity: Vec = (0, 0, 0)
        self.top_speed = 10.0
        self.displacements = 0
        """Goes up whenever the player is put somewhere else: a respawn, a door, a reload."""
        self._before = self.state
        self.blocks_run = set(self.state.blocks)
        """The blocks of the game's code that have run in this launch."""
        self.observers += [self._track_player, self._note_blocks]

    @property
    def grounded(self) -> bool:
        return self.state.player is not None and self.state.player.grounded

    @property
    def in_play(self) -> bool:
        return self.state.player is not None and not self.state.paused

    @property
    def ahead(self) -> int:
        """The v of straight ahead, or of up the screen, where u runs to the right."""
        return -1 if self.view == "plan" and not self.state.left_handed else 1

    @property
    def width(self) -> float:
        x, y, z = self.body.size or (1, 1, 1)
        return max(0.1, x, y if self.view == "top" else z)

    @property
    def height(self) -> float:
        return max(0.1, self.body.size[1]) if self.body.size else 1.0

    def play(self, tape: Tape) -> bool:
        """Plays a tape, whose frames count from the game's start. Returns whether the game kept to it."""
        partings = list(play_tape(self, tape))
        return not partings

    def close(self, reason: str = "completed") -> None:
        """Ends the game. Its log gives the reason."""
        self.link.ask(End(reason))

    def plays_on(self, displacements: int) -> bool:
        """Whether the player is in play, and has not been put elsewhere since that count."""
        return self.in_play and self.displacements == displacements

    def follow(self, request: Follow) -> bool:
        reply = self.ask(request)
        if reply.body is None or reply.state is None or reply.state.player is None:
            return False
        self.body, self.state, self._before, self.path = reply.body, reply.state, reply.state, request.path
        self._note_blocks()
        self.view = view_of(reply.body.space or "3d", request.gravity)
        self.pos, self.velocity = self.feet_of(reply.state.player.pos), (0, 0, 0)
        return True

    def rays(self, rays: Sequence[Ray], *, from_inside: bool) -> Hits:
        """A distance of -1 is a miss."""
        hits = Hits()
        for start in range(0, len(rays), MAX_RAYS_A_REQUEST):
            batch = rays[start : start + MAX_RAYS_A_REQUEST]
            # To the millimetre. round(part, 3) takes three times as long.
            ends = [from_map(self.view, end) for ray in batch for end in ray]
            numbers = [round(part * 1000) / 1000 for end in ends for part in end]
            reply = self.ask(CastRays(numbers, from_inside))
            hits.distance += reply.distance or [-1.0] * len(batch)
            hits.up += reply.up or [0.0] * len(batch)
            hits.moving += [start + index for index in reply.moving]
        return hits

    def player_position(self) -> Vec | None:
        return self.state.player.pos if self.state.player else None

    def feet_of(self, origin: Vec) -> Vec:
        (x, y, z), (dx, dy, dz) = origin, self.body.feet
        # Seen from above, a body stands on its middle.
        return to_map(self.view, (x + dx, y + dy + (self.height / 2 if self.view == "top" else 0), z + dz))

    def _note_blocks(self) -> None:
        self.blocks_run.update(self.state.blocks)

    def _track_player(self) -> None:
        before, state, self._before = self._before, self.state, self.state
        if state.player:
            elapsed = max(state.t - before.t, 1e-4)
            old, self.pos = self.pos, self.feet_of(state.player.pos)
            du, dv, dh = (new - was for new, was in zip(self.pos, old, strict=True))
            self.velocity = (du / elapsed, dv / elapsed, dh / elapsed)
            possible = DISPLACED_M + self.height + DISPLACED_SPEEDS * self.top_speed * elapsed
            if max(math.hypot(du, dv), dh) > possible or state.loads != before.loads or not before.player:
                self.displacements += 1
                self.velocity = (0, 0, 0)
