"""Accidents that would mislead the pilot's tests of the controls and of a trap."""

import pytest

from playgoblin.protocol.events import Click, Learned
from tests.night.rates import SEEDS
from tests.playing import play, with_autoload

THROWN_WHILE_A_DEAD_KEY_IS_TRIED = """extends Node
var presses := 0
func _input(event: InputEvent) -> void:
	if event.is_action_pressed("move_left"):
		Input.action_release("move_left")
		presses += 1
		if presses == 3:
			var miner: CharacterBody2D = get_tree().current_scene.get_node("Miner")
			miner.position.x -= 12
			miner.velocity.y = -480
"""
A_JUMP_THAT_THE_PILOT_MISSES = """extends Node
func _physics_process(_delta: float) -> void:
	var cave := get_tree().current_scene
	if cave == null or cave.name != "Entrance":
		return
	var miner: CharacterBody2D = cave.get_node("Miner")
	if not cave.has_node("Sand"):
		miner.position = Vector2(1100, 300)
		for x in [1200, 1232]:
			cave._tile("Sand", Vector2(x, 400), Color.TAN)
	if miner.position.y > 330 and absf(miner.position.x - 1216) < 32:
		miner.velocity.y = maxf(miner.velocity.y, -50)
"""
A_LONG_OPENING = """extends Node
var lines := Array("abcdefghijklmnopqrstuvwxyz".split())
func _process(_delta: float) -> void:
	get_tree().current_scene._words.text = "Line " + lines[0] if lines else ""
	set_process(not lines.is_empty())
func _input(event: InputEvent) -> void:
	if event.is_action_pressed("talk"):
		lines.pop_front()
"""
A_DROP_DOWN_AND_A_CARD = """extends CanvasLayer
var drop_down := OptionButton.new()
var back := Button.new()
var card := ColorRect.new()
func _ready() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	get_tree().paused = true
	drop_down.add_item("Wide")
	drop_down.add_item("Tall")
	back.text = "Back"
	back.position = Vector2(200, 0)
	back.pressed.connect(func() -> void: add_child(card); back.hide(); drop_down.hide())
	card.position = Vector2(40, 100)
	card.size = Vector2(80, 120)
	card.gui_input.connect(choose)
	add_child(drop_down)
	add_child(back)
func choose(event: InputEvent) -> void:
	if event is InputEventMouseButton:
		hide()
		get_tree().paused = false
"""
A_CROWD_AND_A_LATE_START = """extends Node2D
func _ready() -> void:
	for i in 40:
		var walker := CharacterBody2D.new()
		walker.position = Vector2(-2000, 64 * i)
		add_child(walker)
func _physics_process(_delta: float) -> void:
	for walker: CharacterBody2D in get_children():
		if randf() < 0.04:
			walker.velocity.x = randi_range(-1, 1) * 60
		walker.move_and_slide()
	if get_tree().current_scene:
		get_tree().current_scene.get_node("Miner").visible = Engine.get_physics_frames() > 600
"""
A_STRIP_OVER_A_BUTTON = """extends CanvasLayer
func _ready() -> void:
	var button := Button.new()
	button.size = Vector2(200, 60)
	button.pressed.connect(button.hide)
	add_child(button)
	var strip := Control.new()
	strip.position = Vector2(94, 0)
	strip.size = Vector2(12, 300)
	add_child(strip)
"""


@pytest.mark.long
def test_a_wanderer_is_not_taken_for_the_player(tmp_path):
    game = with_autoload("caves", tmp_path, A_CROWD_AND_A_LATE_START)
    for run in play(game, tmp_path, "--headless", faults="", runs=SEEDS, minutes=1).runs:
        assert {learned.detail.rpartition("/")[2] for learned in run.of(Learned)} == {"Miner"}


@pytest.mark.long
def test_a_button_is_clicked_beside_what_covers_its_middle(tmp_path):
    game = with_autoload("caves", tmp_path, A_STRIP_OVER_A_BUTTON)
    (run,) = play(game, tmp_path, "--headless", faults="", minutes=0.1).runs
    (click,) = (click.data for click in run.of(Click) if "Added" in click.data.path)
    assert click.taken_by == ""
    assert click.changes


@pytest.mark.long
def test_a_drop_down_is_closed_again_and_a_card_is_chosen(tmp_path):
    game = with_autoload("caves", tmp_path, A_DROP_DOWN_AND_A_CARD)
    night = play(game, tmp_path, "--headless", faults="", minutes=0.5)
    assert len(night.runs[0].of(Learned)) > 0
    assert night.confirmed() == []


@pytest.mark.long
def test_a_long_opening_dialogue_leaves_time_to_play(tmp_path):
    game = with_autoload("meadow", tmp_path, A_LONG_OPENING)
    (run,) = play(game, tmp_path, "--headless", faults="", minutes=1.5).runs
    assert run.of(Learned)[0].data.genre == "top-down"


@pytest.mark.long
def test_a_death_in_mid_trial_does_not_make_a_side_scroller(tmp_path):
    for run in play("swarm", tmp_path, "--headless", runs=SEEDS, minutes=0.8).runs:
        assert {learned.data.genre for learned in run.of(Learned)} == {"top-down"}
        assert {len(learned.data.moves) for learned in run.of(Learned)} == {4}


def test_being_thrown_is_no_answer_to_a_key(tmp_path):
    game = with_autoload("caves", tmp_path, THROWN_WHILE_A_DEAD_KEY_IS_TRIED)
    (finding,) = play(game, tmp_path, "--headless", faults="", minutes=0.3).confirmed()
    assert "move_left" in finding["title"]


def test_a_trap_is_not_proved_while_the_map_shows_a_way_out(tmp_path):
    game = with_autoload("caves", tmp_path, A_JUMP_THAT_THE_PILOT_MISSES)
    (finding,) = play(game, tmp_path, "--headless", faults="well").report["findings"]
    assert finding["type"] == "trapped"
    assert not finding["confirmed"]
