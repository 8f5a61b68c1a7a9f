"""Rules on variables in playgoblin.toml: what is refused, and what a run stores of them."""

import pytest

from playgoblin.config import load_config
from playgoblin.errors import GoblinError
from playgoblin.protocol.files import RULES
from playgoblin.protocol.rules import latest_rules, write_rules
from tests.helpers import ROOT


def settings(folder, rule):
    (folder / "playgoblin.toml").write_text("[[expect]]\n" + rule.replace("; ", "\n"))
    return load_config(folder / "playgoblin.toml")


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ('after = "click Buy"', "after and then go together"),
        ('always = "a"; then = "b"', "after and then go together"),
        ('always = "a"; sometimes = "b"', "give one of always, after"),
        ('always = "a"; within = 3', "within goes with after"),
        ('always = "a"; share = 0.5', "share and percentile go with event"),
        ('event = "death"; when = "a"', "when goes with always"),
        ('after = "tap Buy"; then = "a"', 'is not like "click Buy"'),
        ('after = "call a b"; then = "a"', 'is not like "click Buy"'),
        ('after = "click Buy"; then = "a"; when = "before(a)"', "needs no before"),
        ('always = "a && b"', "write `and` for `&&`"),
        ('sometimes = "1 < 2"', "names none of the game's variables"),
        ('allways = "a"', "did you mean `always`"),
    ],
)
def test_a_wrong_rule_is_refused_with_its_cause(tmp_path, rule, cause):
    with pytest.raises(GoblinError) as refusal:
        settings(tmp_path, rule)
    assert cause in str(refusal.value)
    assert "expect[0]" in str(refusal.value)


def test_a_stored_expression_loses_only_its_secrets(tmp_path):
    claim = "Bag.token==Shop.token_price or Net.key == '{}'"
    write_rules(tmp_path, settings(tmp_path, f'always = "{claim.format("ghp_" + "a" * 20)}"'))
    assert latest_rules([tmp_path]).expect[0].always == claim.format("[hidden]")


def test_the_settings_that_releases_stored_still_open():
    stored = list((ROOT / "fixtures" / "released").rglob(RULES))
    assert stored
    assert all(latest_rules([path.parent]) for path in stored)
