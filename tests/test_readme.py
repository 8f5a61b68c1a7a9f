"""The README's rule and test, run as they are printed, on the sample shop and on one that pays."""

import json
import re
import shutil

import pytest

from tests.helpers import GAMES, ROOT, goblin
from tests.pytest_plugin.test_fixture import run_pytest

TWO_SCREENS = 60
"""Lines."""
README = "\n".join((ROOT / "README.md").read_text("utf-8").splitlines()[:TWO_SCREENS])
PAYING = '[run]\nargs = ["--faults=pays"]\n'

pytestmark = pytest.mark.programs


def example(language):
    return re.search(rf"```{language}\n(.*?)```", README, re.DOTALL)[1]


@pytest.fixture
def shop(tmp_path):
    return shutil.copytree(GAMES / "shop", tmp_path / "shop")


def test_the_test_passes_under_the_rules(shop):
    (shop / "playgoblin.toml").write_text(example("toml"))
    (shop / "test_shop.py").write_text(example("python"))
    assert run_pytest(shop) == {"test_a_sword_costs_gold": {}}


@pytest.mark.long
def test_the_test_fails_where_the_shop_pays(shop):
    (shop / "playgoblin.toml").write_text(PAYING)
    (shop / "test_shop.py").write_text(example("python"))
    assert "Stats.gold" in run_pytest(shop)["test_a_sword_costs_gold"]["failure"]
    assert list(shop.glob("playgoblin-tests/*/clip.gif"))


def test_the_rule_finds_the_shop_that_pays(shop, tmp_path):
    (shop / "playgoblin.toml").write_text(example("toml") + PAYING)
    night = ("--headless", "--runs", 1, "--minutes", 1, "--seed", 1, "--proof-minutes", 0)
    goblin("run", shop, *night, "--out", tmp_path / "night")
    [finding] = json.loads((tmp_path / "night" / "findings.json").read_text("utf-8"))["findings"]
    assert finding["confirmed"]
    assert f'"{finding["title"]}"' in README
