"""Leaving out steps, against a game that is only a rule about its inputs."""

import random
from functools import partial
from types import SimpleNamespace

import pytest

from playgoblin import read_run
from playgoblin.proof.needed_steps import only_needed_steps, steps_to
from playgoblin.proof.prove import TRIMMING_SHARE, trimming_shares
from playgoblin.proof.shorten import ProvenWay, replayed
from playgoblin.protocol.tape import Tape
from tests.protocol.test_tape import held


@pytest.fixture
def trimmed(run):
    """The steps that are left of some presses, and the number of tries."""

    def played(inputs, frames):
        replay = read_run(run(inputs))
        seconds = frames / 60
        return SimpleNamespace(run=replay, tape=Tape.of(replay, seconds), told_until=seconds, proven=True)

    def trim(presses, is_shown):
        tries = []

        def attempt(case, tape, may_steer):
            tries.append(tape)
            given = [(frame / 60, cue.input.hold) for frame, cue in tape.cues.items() if cue.input]
            left = [(t, key[-1]) for t, keys in given for key in keys]
            inputs = [held(t, *keys) for t, keys in given]
            return SimpleNamespace(shown=played(inputs, tape.frames) if is_shown(left) else None)

        inputs = [given for t, key in presses for given in (held(t, f"key:{key}"), held(t + 0.1))]
        way = ProvenWay(None, played(inputs, round(presses[-1][0] * 60) + 30))
        way = only_needed_steps(partial(replayed, SimpleNamespace(attempt=attempt)), way, lambda: True)
        return [step.text for step in steps_to(way.case)], len(tries)

    return trim


def in_order(wanted):
    def is_shown(presses):
        keys = (key for _, key in presses)
        return all(key in keys for key in wanted)

    return is_shown


@pytest.mark.parametrize("seed", range(5))
def test_only_the_presses_that_the_fault_needs_are_left_after_few_tries(trimmed, seed):
    rng = random.Random(seed)
    keys = rng.choices("EFGHQ", k=200)
    for at, key in zip(sorted(rng.sample(range(199), 3)), "KLM", strict=True):
        keys[at] = key
    keys[-1] = "B"
    steps, tries = trimmed(list(enumerate(keys, 1)), in_order("KLMB"))
    assert steps == ["Press K", "Press L", "Press M", "Press B"]
    assert tries < 60


def test_a_press_that_only_undoes_another_goes_with_it(trimmed):
    def is_shown(presses):
        keys = "".join(key for _, key in presses)
        return "B" in keys and ("O" not in keys or "C" in keys)

    assert trimmed(list(enumerate("EOFCGB", 1)), is_shown)[0] == ["Press B"]


def test_a_wait_stays_only_where_the_fault_needs_it(trimmed):
    def is_shown(presses):
        return len(presses) == 2 and presses[1][0] - presses[0][0] > 8

    assert trimmed([(20, "K"), (30, "B")], is_shown)[0] == ["Press K", "Wait 10 s", "Press B"]


@pytest.mark.parametrize(("wanted", "steps"), [("KB", "Press K"), ("KKB", "Press K, 2 times")])
def test_a_press_is_repeated_only_if_once_is_not_enough(trimmed, wanted, steps):
    assert trimmed(list(enumerate("KKB", 1)), in_order(wanted))[0] == [steps, "Press B"]


def test_what_may_be_filed_does_not_share_its_time_with_what_may_not():
    findings = [
        SimpleNamespace(confirmed=confirmed, proven_by_replays=False)
        for confirmed in (True, False, True, False)
    ]
    assert trimming_shares(findings, 1) == pytest.approx(
        [TRIMMING_SHARE * part for part in (1 / 2, 1 / 3, 1, 1)]
    )
