"""Rules on the shop's variables, in real Godot: from a night's findings to their verification."""

import json
import shutil

import pytest

from tests.helpers import GAMES, goblin

SHOP = GAMES / "shop"
SHORT_NIGHT = ("--headless", "--runs", 1, "--minutes", 2, "--seed", 1)
PAYING = 'Stats.gold += PRICE if Stats.has_fault("pays") else -PRICE'
CLAMPING = (
    '\tif not Stats.has_fault("overheals"):\n\t\t_player.health = mini(_player.health, _player.max_health)\n'
)
SLIPS = {PAYING: "Stats.gold += PRICE", CLAMPING: ""}
MENDS = {
    PAYING: "Stats.gold -= PRICE",
    CLAMPING: "\t_player.health = mini(_player.health, _player.max_health)\n",
}
MORE_RULES = """
[[expect]]
after = "call Shop.buy"
then = "Stats.swords == before(Stats.swords) + 1"
[[expect]]
after = "press right"
then = "Player.velocity.x > 0 or Player.is_on_wall()"
[[expect]]
after = "enter cave.tscn"
then = "Stats.gold == before(Stats.gold) and Player.health > 0"
"""


def shop_with(folder, edits):
    shutil.copytree(SHOP, folder)
    shutil.copy(SHOP / "rules.toml", folder / "playgoblin.toml")
    script = (folder / "shop.gd").read_text()
    for old, new in edits.items():
        assert old in script
        script = script.replace(old, new)
    (folder / "shop.gd").write_text(script)
    return folder


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    goblin("run", shop_with(folder / "game", SLIPS), *SHORT_NIGHT, "--out", folder / "night")
    return folder / "night"


@pytest.mark.long
def test_each_slip_is_one_finding_with_a_few_steps(night):
    findings = json.loads((night / "findings.json").read_text("utf-8"))["findings"]
    assert sorted(finding["title"] for finding in findings) == [
        "After clicking Buy, Stats.gold went from 100 to 110",
        "Player.health went from 9 to 12, and Player.max_health was 10",
    ]
    assert all(finding["confirmed"] for finding in findings)
    assert all(0 < len(finding["replay"]["steps"]) <= 8 for finding in findings)


@pytest.mark.long
@pytest.mark.parametrize(
    ("edits", "result"),
    [(SLIPS, "still_there"), (MENDS, "fixed"), (SLIPS | {"\tshow()\n": "\treturn\n"}, "not_reached")],
    ids=["unchanged", "mended", "closed"],
)
def test_verify_calls_only_a_mend_fixed(night, tmp_path, edits, result):
    report = shutil.copytree(night, tmp_path / "night")
    done = goblin("verify", report, "--game", shop_with(tmp_path / "game", edits), "--headless", "--json")
    assert [finding["result"] for finding in json.loads(done.stdout)["findings"]] == [result, result], (
        done.stdout
    )


@pytest.mark.long
def test_the_honest_shop_keeps_a_rule_for_each_trigger(tmp_path):
    game = shop_with(tmp_path / "game", {})
    with (game / "playgoblin.toml").open("a") as settings:
        settings.write(MORE_RULES)
    goblin("run", game, *SHORT_NIGHT, "--minutes", 4, "--out", tmp_path / "night")
    report = json.loads((tmp_path / "night" / "findings.json").read_text("utf-8"))
    fates = {check["name"]: check["reason"] for check in report["checks"] if check["id"] == "rule"}
    assert report["findings"] == []
    assert len([fate for fate in fates.values() if fate.startswith("held")]) == 5, fates


@pytest.mark.parametrize("command", ["run", "check"])
def test_a_misspelt_name_is_refused_before_play(tmp_path, command):
    (tmp_path / "rules.toml").write_text('[[expect]]\nalways = "Stats.glod >= Player.position.x"')
    done = goblin(command, SHOP, "--config", tmp_path / "rules.toml", "--out", tmp_path / "out")
    assert done.returncode == 2
    assert "no variable `Stats.glod`; did you mean `Stats.gold`?" in " ".join(done.stderr.split())
    assert "position" not in done.stderr
    assert not (tmp_path / "out").exists()
