"""Games that break a law without logging anything: each is confirmed, replayed, and fixed in its twin."""

import json
import shutil

import pytest

from playgoblin.analysis.derived.game_events import LAW_START
from playgoblin.night.request import USUAL_MINUTES
from tests.helpers import GAMES, ROOT, goblin
from tests.night.rates import SEEDS
from tests.playing import godot, path_of, play

FAULTS = {
    "air-runs-out-in-a-pause": "pause_leak",
    "heals-past-the-maximum": "impossible_number",
    "gems-are-not-saved": "lost_in_save",
    "walks-when-dead": "plays_when_dead",
    "walks-while-typing": "typing_plays",
}


def first_wave(game, folder, proof_minutes=0):
    flags = ("--headless", "--proof-minutes", proof_minutes)
    return play(game, folder, *flags, runs=SEEDS, minutes=USUAL_MINUTES)


def verified(night):
    """The results by the types of the confirmed findings."""
    done = goblin("verify", night.out, "--json", "--headless", "--godot", godot())
    results = {finding["id"]: finding["result"] for finding in json.loads(done.stdout)["findings"]}
    pairs = {(finding["type"], results[finding["id"]]) for finding in night.confirmed()}
    assert len(dict(pairs)) == len(pairs), pairs
    return dict(pairs)


def test_runs_for_the_laws_find_a_breach_and_leave_the_other_runs_as_they_were(tmp_path):
    night = {"runs": 2, "minutes": 5}
    game = "silent/bag-doubles"
    tested = play(game, tmp_path / "with", "--headless", **night)
    plain = play(game, tmp_path / "without", "--headless", more="[laws]\nruns = false", **night)
    ordinary = [
        run
        for run in tested.runs
        if run.start.started_from is None or run.start.started_from.name != LAW_START
    ]
    assert [finding["type"] for finding in tested.confirmed()] == ["changed_by_looking"]
    assert plain.confirmed() == []
    assert len(tested.runs) == len(ordinary) + 1
    assert list(map(path_of, ordinary)) == list(map(path_of, plain.runs))


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("shop-debt", "impossible_number"),
        ("score-carries", "carried_over"),
        ("bag-doubles", "changed_by_looking"),
        ("pad-dead-end", "needs_a_mouse"),
        ("overkill-stall", "softlock"),
        ("arena-lockout", "softlock"),
        ("soft-crate", "not_solid"),
        ("soft-wall-3d", "not_solid"),
        ("enemy-falls-out", "not_solid"),
        ("beaten-chases", "plays_when_dead"),
        ("beaten-hurts", "plays_when_dead"),
        ("save-drops-berries", "lost_in_save"),
        ("autosave-drops-pearls", "lost_in_save"),
        ("save-chest", "lost_in_save"),
        ("rebuilt-slider", "lost_setting"),
        ("rebuilt-toggle", "lost_setting"),
        ("pause-in-a-fade", "softlock"),
        ("pause-in-a-banner", "softlock"),
        ("service-pit", "trapped"),
        ("temple-well", "trapped"),
    ],
)
def test_a_silent_bug_is_confirmed_and_its_twin_is_clean_and_verifies_as_fixed(tmp_path, name, kind):
    game = shutil.copytree(GAMES / "silent" / name, tmp_path / "game")
    broken = first_wave(game, tmp_path / "broken", 0.3)
    findings = broken.confirmed()
    # The fade is at each door, and each is a place of its own.
    assert [finding["type"] for finding in findings] == [kind] * (2 if name == "pause-in-a-fade" else 1)
    assert all(one["replay"]["happened"] == one["replay"]["tries"] > 0 for one in findings)
    assert verified(broken) == {kind: "still_there"}
    (game / "clean").touch()
    assert verified(broken) == {kind: "fixed"}
    assert first_wave(game, tmp_path / "clean").confirmed() == []


@pytest.mark.long
def test_a_tile_that_is_not_solid_is_reported_unconfirmed(tmp_path):
    game = shutil.copytree(GAMES / "silent" / "soft-tile", tmp_path / "game")
    findings = first_wave(game, tmp_path / "broken").report["findings"]
    assert [finding["confirmed"] for finding in findings if finding["type"] == "not_solid"] == [False]
    (game / "clean").touch()
    assert "not_solid" not in [one["type"] for one in first_wave(game, tmp_path / "clean").report["findings"]]


@pytest.mark.long
def test_each_fault_of_the_quarry_is_one_finding_that_verifies(tmp_path):
    game = shutil.copytree(GAMES / "quarry", tmp_path / "game")
    for fault in FAULTS:
        (game / fault).touch()
    broken = first_wave(game, tmp_path / "broken", 1)
    assert sorted(finding["type"] for finding in broken.confirmed()) == sorted(FAULTS.values())
    assert verified(broken) == dict.fromkeys(FAULTS.values(), "still_there")
    # With the air mended, a tape that pauses would no longer come to its game over.
    air, *others = FAULTS
    for fault in others:
        (game / fault).unlink()
    assert verified(broken) == dict.fromkeys(FAULTS.values(), "fixed") | {"pause_leak": "still_there"}
    (game / air).unlink()
    assert verified(broken)["pause_leak"] == "fixed"
    assert first_wave(game, tmp_path / "clean").confirmed() == []


@pytest.mark.long
@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        ("continue-leaves-it-paused", "softlock"),
        ("the-pouch-breeds-seeds", "changed_by_looking"),
        ("trying-again-keeps-the-apples", "carried_over"),
        ("lives-on-with-no-health", "plays_when_dead"),
        ("the-best-is-not-loaded", "lost_in_save"),
    ],
)
def test_each_fault_of_the_orchard_is_one_finding_that_verifies(tmp_path, fault, kind):
    game = shutil.copytree(GAMES / "orchard", tmp_path / "game")
    (game / fault).touch()
    broken = first_wave(game, tmp_path / "broken", 0.2)
    assert [finding["type"] for finding in broken.confirmed()] == [kind]
    assert verified(broken) == {kind: "still_there"}
    (game / fault).unlink()
    assert verified(broken) == {kind: "fixed"}


@pytest.mark.long
@pytest.mark.parametrize(
    ("args", "kinds"), [([], ["carried_over", "impossible_number", "pause_leak"]), (["clean=1"], [])]
)
def test_a_browser_game_is_held_to_the_laws_and_not_blamed_for_the_heap_that_the_bot_fills(
    tmp_path, args, kinds
):
    night = play(ROOT / "fixtures" / "stall", tmp_path, more=f"args = {json.dumps(args)}", runs=2, minutes=5)
    assert sorted(finding["type"] for finding in night.confirmed()) == kinds
