import pytest

from playgoblin import GoblinError
from playgoblin.config import load_config
from tests.helpers import analysis_of, event


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[checks]\nmerge_radius = 3", r"unknown key `merge_radius`.*did you mean `merge_radius_m`"),
        ("merge_radius_m = 3", "belongs in another section"),
        ("[check]", "did you mean `checks`"),
        ("[checks]\nmerge_radius_m = -1", r"checks\.merge_radius_m"),
        ("[checks]\nmerge_radius_m = nan", r"checks\.merge_radius_m"),
        ('[checks]\nmerge_radius_m = "2,5"', r"checks\.merge_radius_m"),
        ("[checks]\nmerge_radius_m = 2,5", "not valid TOML.*line 2"),
        ('[ignore]\nmessages = ["("]', "not a regular expression"),
        ('[[intended]]\nreason = "all"', "at least one of"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, message):
    (tmp_path / "playgoblin.toml").write_text(text)
    with pytest.raises(GoblinError, match=message):
        load_config(tmp_path / "playgoblin.toml")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(GoblinError, match=r"absent\.toml"):
        load_config(tmp_path / "absent.toml")


def test_the_originals_file_as_notepad_saves_it(tmp_path):
    keys = "merge_radius_m=3\nstuck_min_occurrences=4\nstuck_radius_m=2.0\n"
    keys += "blank_frame_skip_seconds=2.0\npink_area_percent=0.5\nfps_budget_ms=33"
    path = tmp_path / "playgoblin.toml"
    path.write_text(f'[ignore]\nmessages=["x"]\n[checks]\n{keys}', encoding="utf-8-sig", newline="\r\n")
    assert load_config(path).checks.stuck_min_occurrences == 4


@pytest.mark.parametrize(
    ("rule", "matches"),
    [
        ({"type": "trapped", "scene": "level.tscn"}, True),
        ({"type": "trapped", "scene": "other.tscn"}, False),
        ({"near": [330, 150]}, True),
        ({"near": [330, -150]}, False),
        ({"text": "no way OUT"}, True),
        ({"id": "0000000000"}, False),
    ],
)
def test_intended_findings_are_set_aside(run, rule, matches):
    folder = run([event(9, "escape", pos=[10, -5, 0], escaped=False, tries=9, room_m=3)], space="2d")
    analysis = analysis_of(folder, intended=[rule | {"reason": "the dungeon"}])
    assert (len(analysis.findings), [item.reason for item in analysis.intended]) == (
        (0, ["the dungeon"]) if matches else (1, [])
    )


def test_an_intended_type_must_exist(run):
    with pytest.raises(GoblinError, match="'stuk'"):
        analysis_of(run([]), intended=[{"type": "stuk"}])
