from playgoblin import analyze
from playgoblin.protocol.events import Learned
from tests.pilot.toy import Toy, played


def test_keys_that_lie_like_arrows_are_the_moves_whatever_their_names(run_of, monkeypatch):
    moves = {
        "gauche": ("key:S", -1, 0),
        "droite": ("key:F", 1, 0),
        "haut": ("key:E", 0, -1),
        "bas": ("key:D", 0, 1),
    }
    monkeypatch.setattr("tests.pilot.toy.MOVES", moves)
    monkeypatch.setattr("tests.pilot.toy.OTHERS", {})
    run = run_of(played(Toy(screen="play"), 20))
    assert run.of(Learned)[0].data.moves.keys() == moves.keys()
    assert analyze([run]).findings == []
