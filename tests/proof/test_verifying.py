"""`goblin verify` and `goblin replay` on other builds of the toy program."""

import shutil

import pytest

from tests.toy_program.commands import answer, build, night_of

EXIT_CODES = {"fixed": 0, "still_there": 1, "not_reached": 3}


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    return night_of("chest", tmp_path_factory.mktemp("chest"), proof=True)


@pytest.fixture
def report(night, tmp_path):
    """The report by another path, and without the runs that it was made from."""
    return shutil.copytree(night.out, tmp_path / "moved é", ignore=shutil.ignore_patterns("runs", "replays"))


def reason_for(result, report, words, *flags):
    """Why the report's one finding gets that result on a build with those words."""
    game = build(report.parent / "next build", words)
    verified = answer("verify", report, "--game", game, "--headless", *flags, code=EXIT_CODES[result])
    (finding,) = verified["findings"]
    assert finding["result"] == result
    return finding["reason"]


@pytest.mark.parametrize(
    ("words", "result", "reason"),
    [
        ("chest", "still_there", "it happened on try 1, by its tape"),
        ("", "fixed", "it did not happen in 5 replays, by its tape"),
        ("chest moved", "still_there", "it happened on try 1, by steering to the place"),
        ("moved", "fixed", "it did not happen in 5 replays, by steering to the place"),
        ("chest fickle", "still_there", "it happened on try 2, by its tape"),
        ("walled", "not_reached", "the bot found no way to the place"),
        ("chest reworded", "not_reached", "the code that failed now throws “The lid is stuck”"),
    ],
)
def test_a_moved_report_tells_what_became_of_its_finding(report, words, result, reason):
    assert reason_for(result, report, words) == reason


def test_a_report_remembers_its_game(report):
    assert answer("verify", report, "--headless", code=1)["still_there"] == 1


def test_what_verify_has_no_time_for_is_not_reached(report):
    assert reason_for("not_reached", report, "", "--for", "0.001s") == "the time of --for ran out"


def test_a_fault_that_only_sometimes_happens_gets_its_rate_and_needs_more_replays_to_be_fixed(tmp_path):
    night = night_of("chest fickle", tmp_path, proof=True)
    (finding,) = night.confirmed()
    assert finding["replay"]["happened"] == 5
    assert finding["replay"]["tries"] == 10
    assert "in 10 replays" in reason_for("fixed", night.out, "")


def test_a_finding_that_was_never_replayed_needs_13_clean_replays(tmp_path):
    assert "in 13 replays" in reason_for("fixed", night_of("chest", tmp_path).out, "")


def test_steering_proves_no_fix_where_it_never_caused_the_fault(tmp_path):
    night = night_of("chest primed", tmp_path, minutes=3)
    assert "the tape no longer fits" in reason_for("not_reached", night.out, "moved")


def test_an_error_that_came_after_a_wait_is_never_fixed_without_marks(tmp_path):
    night = night_of("alarm", tmp_path, minutes=0.3, proof=True)
    assert "it came after a wait" in reason_for("not_reached", night.out, "")


def test_a_scenario_keeps_its_arguments_when_the_settings_give_others(tmp_path):
    scenario = '[[scenario]]\nname = "boss"\nargs = ["chest"]\n'
    night = night_of("", tmp_path, "--scenario", "boss", settings=scenario)
    (tmp_path / "other.toml").write_text(f'[run]\nargs = ["sign"]\n{scenario}')
    assert "it happened" in reason_for("still_there", night.out, "", "--config", tmp_path / "other.toml")


@pytest.mark.parametrize(("words", "result"), [("chest", "still_there"), ("", "fixed")])
def test_replay_takes_the_beginning_of_an_id(night, report, tmp_path, words, result):
    (finding,) = night.confirmed()
    flags = ["--report", report, "--game", build(tmp_path / "next build", words), "--headless"]
    assert answer("replay", finding["id"][:6], *flags, code=EXIT_CODES[result])["result"] == result


def test_watching_shows_the_last_seconds_and_then_hands_over(tmp_path, monkeypatch):
    night = night_of("alarm", tmp_path, minutes=0.3)
    (finding,) = night.confirmed()
    monkeypatch.setenv("DISPLAY", "unused")  # The toy opens no window.
    answer("replay", finding["id"], "--report", night.out, "--watch", code=1)
    shown, handed_over = (tmp_path / "game" / "notes.txt").read_text().splitlines()
    moment = finding["evidence"][0]["t"]
    assert float(shown.removeprefix("shown from ")) == pytest.approx(moment - 4, abs=0.5)
    assert float(handed_over.removeprefix("handed over at ")) >= moment


def test_a_fix_shows_in_the_next_report_and_so_does_its_return(night, report, tmp_path):
    (finding,) = night.confirmed()
    reason_for("fixed", report, "")
    mended = night_of("", tmp_path / "mended", "--since", report, minutes=0.3)
    assert {absent["id"]: absent["status"] for absent in mended.report["absent"]} == {finding["id"]: "fixed"}

    gate = ["--since", mended.out, "--fail-on", "low", "--only-new"]
    (back,) = night_of("chest moved", tmp_path / "broken again", *gate, minutes=2, code=1).confirmed()
    assert back["id"] == finding["id"]
    assert back["status"] == "back"


def test_a_finding_that_was_not_seen_is_carried_along_with_its_tape(night, report, tmp_path):
    (finding,) = night.confirmed()
    walled = night_of("chest walled", tmp_path / "walled", "--since", report, minutes=2)
    (absent,) = walled.report["absent"]
    assert absent["id"] == finding["id"]
    assert absent["status"] == "not_seen"
    shutil.rmtree(report)
    assert "by its tape" in reason_for("still_there", walled.out, "chest")
