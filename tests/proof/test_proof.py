"""Replays of an error and a hole in real Godot, on builds whose level has changed."""

import pytest

from tests.playing import play, verify


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    played = play(
        "keep", tmp_path_factory.mktemp("keep"), "--headless", faults="chest,hole", minutes=3, proof=True
    )
    assert {finding["type"] for finding in played.confirmed()} == {"exception", "out_of_world"}
    return played


def results(found):
    return {result["result"] for result in found.values()}


def test_a_fault_is_found_from_a_spawn_point_that_has_moved(night, tmp_path):
    found = verify(night.out, tmp_path, "chest,hole,moved", code=1)
    assert results(found) == {"still_there"}
    assert all("by steering" in result["reason"] for result in found.values())


@pytest.mark.long
def test_a_fault_that_is_walled_off_is_never_called_fixed(night, tmp_path):
    assert results(verify(night.out, tmp_path, "walled", code=3)) == {"not_reached"}
