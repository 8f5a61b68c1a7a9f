"""Nights on which a true error must not pass."""

import shutil

from PIL import Image

from tests.helpers import GAMES
from tests.playing import play, with_autoload

NIGHTS = GAMES / "nights"
OPENS_FILES = """extends Node
var folder := "res://" + "Data/"
func _ready() -> void:
	assert(ResourceLoader.exists(folder + "Tile.png") and load(folder + "Tile.png").get_width() == 4)
	assert(load(folder + "rules.gd").LIVES == 3)
	var waves := ConfigFile.new()
	assert(FileAccess.file_exists(folder + "Waves.cfg") and waves.load(folder + "Waves.cfg") == OK)
	assert(FileAccess.open(folder + "waves.cfg", FileAccess.READ).get_line() == "[first]")
	assert("waves.cfg" in DirAccess.get_files_at(folder))
	assert(not ResourceLoader.exists(folder.to_lower() + "loud.png"))
	await get_tree().create_timer(0.1).timeout
	assert(DirAccess.get_directories_at("res://") == PackedStringArray(["data"]))
	print("all were opened")
"""
USES_CLASSES = """extends Node
func _ready() -> void:
	add_child(preload("res://foes/wolf.tscn").instantiate())
	add_child(load("res://foes/%s.gd" % "bat").new())
	if get_child(0) is Wolf and get_child(1) is Bat:
		print("both are foes")
"""
LOADS_ART = """extends Node
func _ready() -> void:
	load("res://art/hero.png")
	load("res://art/foes/wolf.png")
	load("res://art/foes/%s.png" % "bat")
	load("res://theme.tres")
"""
ASSERTS_TWICE = """extends Node
func _ready() -> void:
	check(get_child_count() > 0)
func _enter_tree() -> void:
	check(name == "Other")
func check(holds: bool) -> void:
	assert(holds)
"""


def test_a_word_of_the_network_excuses_nothing(tmp_path):
    night = play(NIGHTS / "word-offline", tmp_path, "--headless", "--fail-on", "high", minutes=0.12, code=1)
    assert len(night.confirmed("exception")) == 3


def test_a_new_bug_fails_its_retry_too_and_keeps_its_id_under_another_name(tmp_path):
    game = shutil.copytree(NIGHTS / "new-bug", tmp_path / "game")
    broken = (game / "main.gd").read_text()

    def night(source, code):
        (game / "main.gd").write_text(source)
        played = play(game, tmp_path, "--headless", "--only-new", "--fail-on", "high", minutes=0.3, code=code)
        return [
            (finding["id"], finding["status"]) for finding in played.confirmed() + played.report["absent"]
        ]

    assert night(broken.replace("items[3]", "items"), 0) == []
    ((name, _),) = night(broken, 1)
    assert night(broken, 1) == [(name, "new")]
    assert night(broken.replace("use_item", "consume"), 0) == [(name, "known")]


def test_a_wrong_letter_case_is_one_finding_and_hides_nothing(tmp_path):
    night = play(NIGHTS / "letter-case", tmp_path, "--headless", minutes=1)
    behind, case = night.report["findings"]
    assert behind["stack"][0].startswith("_strike ")
    assert case["title"].startswith("The path res://foes/Wolf.tscn has the wrong letter case")
    assert "res://foes/Bat.tscn" in case["detail"]
    assert case["stack"][0].startswith("_spawn ")
    assert night.confirmed() == [behind, case]


def test_every_way_to_open_a_file_goes_on_and_one_folder_is_one_finding(tmp_path):
    game = with_autoload("healthy/hit-stop", tmp_path, OPENS_FILES)
    (game / "data").mkdir()
    Image.new("RGB", (4, 4)).save(game / "data" / "tile.png")
    Image.new("RGB", (4, 4)).save(game / "data" / "loud.PNG")
    (game / "data" / "waves.cfg").write_text("[first]\nfoes=3\n")
    (game / "data" / "rules.gd").write_text("const LIVES = 3\n")
    night = play(game, tmp_path, "--headless", minutes=0.2)
    assert "all were opened" in (night.runs[0].folder / "engine.log").read_text()
    assert [finding["title"][:20] for finding in night.report["findings"]] == ["The path res://Data/"]


def test_a_folder_whose_case_git_did_not_follow_is_one_finding(tmp_path):
    game = with_autoload("healthy/hit-stop", tmp_path, USES_CLASSES)
    (game / "Foes").mkdir()
    (game / "Foes" / "foe.gd").write_text("class_name Foe\nextends Node\nsignal died\n")
    (game / "Foes" / "wolf.gd").write_text('class_name Wolf\nextends "res://foes/foe.gd"\n')
    (game / "Foes" / "bat.gd").write_text("class_name Bat\nextends Foe\n")
    (game / "Foes" / "wolf.tscn").write_text(scene_with("res://foes/wolf.gd"))
    night = play(game, tmp_path, "--headless", minutes=0.2)
    assert "both are foes" in (night.runs[0].folder / "engine.log").read_text()
    (finding,) = night.report["findings"]
    assert finding["confirmed"]
    assert all(name in finding["title"] + finding["detail"] for name in ("wolf.gd", "foe.gd", "bat.gd"))


def test_a_connection_to_a_script_that_does_not_compile_follows_from_it(tmp_path):
    game = with_autoload("healthy/hit-stop", tmp_path, "extends Node\n")
    (game / "main.gd").write_text("extends Node\nsignal died\nvar hp = misspelt\n")
    with (game / "main.tscn").open("a") as scene:
        scene.write('\n[connection signal="died" from="." to="." method="queue_free"]\n')
    night = play(game, tmp_path, "--headless", minutes=0.2)
    (finding,) = night.confirmed()
    assert "misspelt" in finding["title"]
    assert "nonexistent signal" in finding["detail"]


def test_a_folder_that_is_missing_is_one_finding(tmp_path):
    game = with_autoload("healthy/hit-stop", tmp_path, LOADS_ART)
    night = play(game, tmp_path, "--headless", minutes=0.2)
    details = {finding["title"]: finding["detail"] for finding in night.confirmed()}
    assert len(details) == 2, details
    (art,) = (title + detail for title, detail in details.items() if "art/" in title)
    assert all(name in art for name in ("hero.png", "wolf.png", "bat.png"))


def test_one_request_that_an_add_on_meets_in_two_ways_is_one_finding(tmp_path):
    script = 'extends Node\nconst Adopt = preload("res://addons/adopt.gd")\n'
    script += "func _ready():\n\tfor way in 2:\n\t\tAdopt.adopt(self, way)\n"
    game = with_autoload("healthy/hit-stop", tmp_path, script)
    (game / "addons").mkdir()
    (game / "addons" / "adopt.gd").write_text(
        "static func adopt(node, way):\n\tif way:\n\t\tnode.add_child(node)\n"
        "\telse:\n\t\tnode.add_child(node, true)\n"
    )
    (finding,) = play(game, tmp_path, "--headless", minutes=0.2).confirmed()
    assert finding["occurrences"] == 2


def scene_with(script):
    files = f'[gd_scene format=3]\n[ext_resource type="Script" path="{script}" id="1"]\n'
    return files + '[node name="Root" type="Node"]\nscript = ExtResource("1")\n'


def test_each_caller_of_a_wrapper_is_a_finding_with_its_source(tmp_path):
    night = play(
        with_autoload("healthy/hit-stop", tmp_path, ASSERTS_TWICE), tmp_path, "--headless", minutes=0.2
    )
    assert sorted(finding["source"]["line"] for finding in night.confirmed()) == [3, 5]
