from playgoblin.protocol.events import Input
from tests.pilot.toy import Toy, played


def test_a_key_that_may_quit_waits_for_the_end_of_the_run(run_of, monkeypatch):
    monkeypatch.setattr("tests.pilot.toy.OTHERS", {"escape": "key:Escape"})
    run = run_of(played(Toy(), 100))
    assert 80 < next(given.t for given in run.of(Input) if "key:Escape" in given.data.hold) < 90
