"""The grammar of steps."""

from random import Random

import pytest

from playgoblin.steps import ParsedStep, ordinal_in, parse_step, point_in, spelled_thing, unquoted

STEPS = {
    "click New game": ParsedStep("click", "New game"),
    "right-click 2nd Strike within 5": ParsedStep("right-click", "2nd Strike", within=5),
    "press Ctrl+S": ParsedStep("press", "Ctrl+S"),
    "hold D+Space 1.5 rest 0": ParsedStep("hold", "D+Space", amount=1.5, rest=0),
    "hold 1 2": ParsedStep("hold", "1", amount=2),
    "wait 2": ParsedStep("wait", amount=2),
    "wait for Victory": ParsedStep("wait for", "Victory"),
    "wait until Stats.gold > 5 within 3": ParsedStep("wait until", "Stats.gold > 5", within=3),
    "walk to (10, -4.5)": ParsedStep("walk to", "(10, -4.5)"),
    "type look into it": ParsedStep("type", "look into it"),
    'type "Ann" into Name': ParsedStep("type", '"Ann"', "Name"),
    'drag "Key to Hell" to Slot': ParsedStep("drag", '"Key to Hell"', "Slot"),
    "turn left 90": ParsedStep("turn", "left", amount=90),
    "explore 0.5": ParsedStep("explore", amount=0.5),
}


@pytest.mark.parametrize(("text", "step"), STEPS.items())
def test_a_step_is_read_and_spells_itself(text, step):
    assert parse_step(text) == step
    assert str(step) == text


@pytest.mark.parametrize(
    "text", ["", "click", "jump", "hold D", "wait -1", "wait until a &&", "turn round 9"]
)
def test_what_is_no_step_is_refused(text):
    with pytest.raises(ValueError, match=r"is not (like|an expression)"):
        parse_step(text)


def test_any_thing_survives_being_spelled():
    rng, words = Random(1), ["Key", "to", "into", "within", "5", "(1,", "2)", "Lv.", "É"]
    for _ in range(500):
        thing, nth = " ".join(rng.choices(words, k=rng.randint(1, 4))), rng.choice([None, 0, 2, 11, -1, -2])
        spelled = spelled_thing(thing, nth)
        step = parse_step(str(ParsedStep("drag", spelled, spelled)))
        assert step == ParsedStep("drag", spelled, spelled)
        assert point_in(step.what) is None
        assert (ordinal_in(step.what) or (unquoted(step.what), None)) == (thing, nth)
