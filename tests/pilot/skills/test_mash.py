from playgoblin.pilot.skills.mash import Mash
from tests.pilot.toy import ROOMS, Toy, played


def test_mashing_needs_no_body():
    toy = Toy(screen="play")
    toy.supports = frozenset({"bindings", "screen"})
    assert {"key:A", "key:D", "key:W", "key:S", "key:E", "mouse:left"} <= played(toy, 40).pressed


def test_a_level_whose_ground_is_known_gets_more_mashing(monkeypatch):
    turns, mash = [], Mash.run
    monkeypatch.setattr(Mash, "run", lambda self, until: (turns.append(self.game.t), mash(self, until)))
    monkeypatch.setitem(ROOMS, "hall", [row.replace(">", "#") for row in ROOMS["hall"]])
    played(Toy(screen="play"), 240)
    assert sum(t > 120 for t in turns) > 2 * 2 * sum(t < 60 for t in turns)
