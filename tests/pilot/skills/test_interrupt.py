from playgoblin.protocol.events import Input
from tests.pilot.toy import SCREENS, Toy, played


def test_every_other_run_pauses_in_the_frames_after_a_click_that_leads_on(run_of, monkeypatch):
    monkeypatch.setitem(SCREENS["title"], "Start", "title")

    def shortest_gap(seed):
        inputs = run_of(played(Toy(), 60, seed)).of(Input)
        clicks, pauses = (
            [given.t for given in inputs if key in given.data.hold] for key in ("mouse:left", "key:Escape")
        )
        return min((pause - click for pause in pauses for click in clicks if click < pause), default=60)

    assert shortest_gap(2) < 0.15 < shortest_gap(1)
