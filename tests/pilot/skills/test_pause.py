from playgoblin.protocol.events import Input
from tests.pilot.toy import SCREENS, Toy, played


def test_a_key_that_may_quit_waits_for_the_end_of_the_run(run_of, monkeypatch):
    monkeypatch.setattr("tests.pilot.toy.OTHERS", {"escape": "key:Escape"})
    run = run_of(played(Toy(), 100))
    assert 80 < next(given.t for given in run.of(Input) if "key:Escape" in given.data.hold) < 90


def test_a_game_with_no_body_is_paused_though_its_dull_buttons_want_all_the_time(run_of, monkeypatch):
    monkeypatch.setitem(SCREENS, "table", {"End turn": "table", "Play card": "table"})
    monkeypatch.setattr("tests.pilot.toy.OTHERS", {"pause": "key:Tab"})
    run = run_of(played(Toy(screen="table"), 60))
    assert 45 <= next(given.t for given in run.of(Input) if "key:Tab" in given.data.hold) < 52
