"""A vehicle with inertia, which turns only while it moves, has to be brought to a gate."""

import math

import pytest

from playgoblin.protocol import messages as link
from tests.pilot.toy import Toy, played

GATE_M = 2.5


class Track(Toy):
    supports = frozenset({"bindings", "bodies", "screen", "event", "targets"})

    def __init__(self, throttle, gate):
        super().__init__(screen="play")
        self.throttle, self.gate, self.speed, self.course, self.nearest = throttle, gate, 0.0, 0.0, math.inf

    def ask(self, request):
        if isinstance(request, link.GetTargets):
            return link.Targets([link.Target("/Gate", "gate", "area", pos=self.gate)])
        return super().ask(request)

    def press(self, name):
        pass

    def move(self):
        self.speed += ((self.throttle in self.held) * 6 - self.speed) * 0.01
        self.course += (("key:D" in self.held) - ("key:A" in self.held)) * self.speed / 200
        self.x += math.cos(self.course) * self.speed / 60
        self.z += math.sin(self.course) * self.speed / 60
        if self.throttle != "key:W":
            self.y += (("key:S" in self.held) - ("key:W" in self.held)) * self.speed / 100
        self.nearest = min(self.nearest, math.dist(self.pos, self.gate))


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize(("throttle", "gate"), [("key:W", (-40, 0, 30)), ("key:E", (-40, 25, 30))])
def test_a_car_and_a_plane_are_steered_through_a_gate(throttle, gate, seed):
    track = played(Track(throttle, gate), 240, seed)
    assert track.nearest < GATE_M
    assert "setup_error" not in {event["type"] for event in track.events}
