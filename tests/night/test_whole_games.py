"""Small games whose bugs need more than walking: each is confirmed, and its twin stays clean."""

import shutil

import pytest

from playgoblin.night.request import USUAL_MINUTES
from playgoblin.protocol.events import RunEnd
from tests.helpers import GAMES
from tests.night.rates import MOST_SEEDS, SEEDS, seeds_that_met
from tests.playing import play, with_autoload


def broken_and_clean(name, folder, **night):
    """The same night on a game of `bugs/`, and on its twin."""
    game = shutil.copytree(GAMES / "bugs" / name, folder / "game")
    # Only a display shows whether the cursor that a game polls has moved.
    flags = [] if name == "polled-cursor" else ["--headless"]
    broken = play(game, folder / "broken", *flags, **night)
    (game / "clean").touch()
    return broken, play(game, folder / "clean", *flags, **night)


def long(*values):
    return pytest.param(*values, marks=pytest.mark.long)


@pytest.mark.parametrize(
    ("name", "words", "minutes", "seeds"),
    [
        ("start-after-sound", "'set_name'", 0.3, MOST_SEEDS),
        long("polled-cursor", "index '8'", 0.3, MOST_SEEDS),
        long("drag-to-slot", "'worn'", 4, MOST_SEEDS),
        long("continue-save", "'position'", 4, MOST_SEEDS),
        long("double-start", "'queue_free'", 4, SEEDS // 2),  # Only every other run double-clicks.
        long("shop-purchase", "on a base object of type 'Dictionary'", 4, MOST_SEEDS),
    ],
)
def test_the_bug_is_met_on_enough_seeds_and_its_twin_is_clean(tmp_path, name, words, minutes, seeds):
    broken, clean = broken_and_clean(name, tmp_path, runs=SEEDS, minutes=minutes)
    errors = broken.confirmed("exception")
    assert [error["title"] for error in errors if words not in error["title"]] == []
    assert clean.confirmed() == []
    assert len(seeds_that_met(errors, broken)) >= seeds


def test_clocks_and_generators_follow_the_bot(tmp_path):
    script = """extends Node
func _ready() -> void:
\trandomize()
\tvar dice := RandomNumberGenerator.new()
\tdice.randomize()
\tvar began := Time.get_ticks_msec()
\twhile Time.get_ticks_msec() < began + 5:
\t\tpass
\tawait get_tree().create_timer(10.0).timeout
\tget_tree().call_group("playgoblin", "log_event", "read", [Time.get_ticks_msec() - began, dice.randi()])
"""
    game = with_autoload("nights/one-screen", tmp_path, script)
    first, again = (
        next(
            e.data
            for e in play(game, tmp_path / name, "--headless", minutes=0.25).runs[0].events
            if e.type == "read"
        )
        for name in ("first", "again")
    )
    assert first == again
    assert first[0] == pytest.approx(10_000, abs=50)


@pytest.mark.long
def test_later_runs_continue_from_a_save_and_begin_in_a_level_that_play_never_reached(tmp_path):
    script = """extends Node
const CELLAR := "res://cellar.tscn"
func _ready() -> void:
\tif FileAccess.file_exists("user://save"):
\t\tpush_error("Cannot continue")
\tFileAccess.open("user://save", FileAccess.WRITE).store_8(1)
"""
    game = with_autoload("nights/one-screen", tmp_path, script)
    (game / "cellar.tscn").write_text((game / "main.tscn").read_text().replace("main.gd", "cellar.gd"))
    cellar = "extends Node2D\nfunc _ready():\n\tif true:\n\t\tif true:\n\t\t\tget_child(0).show()\n"
    (game / "cellar.gd").write_text(cellar)
    night = play(game, tmp_path, "--headless", runs=6, minutes=0.2, proof=True)
    assert [run["start"] for run in night.report["runs"][4:]] == [
        "start #saved",
        "in level res://cellar.tscn",
    ]
    (confirmed,) = night.confirmed()
    assert "Cannot continue" in confirmed["title"]
    (in_the_cellar,) = (finding for finding in night.report["findings"] if not finding["confirmed"])
    assert "'show'" in in_the_cellar["detail"]


def test_a_pop_up_windows_button_and_cross_are_reached_with_no_display(tmp_path):
    script = """extends Node
func _ready() -> void:
\tvar window := Window.new()
\twindow.visible = false
\twindow.size = Vector2i(300, 200)
\tvar button := Button.new()
\tbutton.text = "Accept"
\tbutton.position = Vector2(200, 150)
\tbutton.pressed.connect(func() -> void: push_error("Accepted"))
\twindow.close_requested.connect(func() -> void: push_error("Closed"))
\twindow.add_child(button)
\tadd_child(window)
\tget_tree().create_timer(0.5).timeout.connect(window.popup_centered)
"""
    night = play(with_autoload("nights/one-screen", tmp_path, script), tmp_path, "--headless", minutes=0.3)
    assert sorted(finding["title"] for finding in night.confirmed("exception")) == ["Accepted", "Closed"]


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "kind", "seeds", "proof"),
    [
        ("wedged-yard", "stuck", MOST_SEEDS, False),  # Its replays alone would take minutes.
        ("mute-villager", "softlock", MOST_SEEDS, True),
        ("text-off-screen", "clipped_text", SEEDS // 2, True),  # The others double-click past its page.
        ("raw-key", "placeholder_text", MOST_SEEDS, True),
    ],
)
def test_a_fault_with_no_error_is_met_on_enough_seeds_and_its_twin_is_clean(
    tmp_path, name, kind, seeds, proof
):
    broken, clean = broken_and_clean(name, tmp_path, runs=SEEDS, minutes=USUAL_MINUTES, proof=proof)
    assert clean.confirmed() == []
    assert {finding["type"] for finding in broken.confirmed()} == {kind}
    assert len(seeds_that_met(broken.confirmed(), broken)) >= seeds


@pytest.mark.long
@pytest.mark.parametrize(("keeps_a_label", "confirmed"), [(True, ["softlock"]), (False, [])])
def test_a_dead_end_after_a_click_is_confirmed_unless_the_click_left_for_an_empty_screen(
    tmp_path, keeps_a_label, confirmed
):
    game = shutil.copytree(GAMES / "bugs" / "start-after-sound", tmp_path / "game")
    (game / "clean").touch()
    if keeps_a_label:
        with (game / "main.tscn").open("a") as scene:
            scene.write('\n[node name="Hand" type="Label" parent="."]\noffset_top = 99.0\ntext = "Cards"\n')
    flags = ["--headless"] if keeps_a_label else []
    night = play(game, tmp_path, *flags, minutes=1.6)
    assert [finding["type"] for finding in night.confirmed()] == confirmed
    assert "softlock" in {finding["type"] for finding in night.report["findings"]}


def test_the_one_open_room_of_a_large_map_is_found_again_and_again(tmp_path):
    script = """extends Node
class Room extends Area2D:
\tvar is_open := false
\tfunc _input_event(_view: Viewport, event: InputEvent, _shape: int) -> void:
\t\tif is_open and event is InputEventMouseButton and event.pressed:
\t\t\tis_open = false
\t\t\tget_parent().go_on()
var entered := 0
func _ready() -> void:
\tfor number in 100:
\t\tvar room := Room.new()
\t\tvar shape := CollisionShape2D.new()
\t\tshape.shape = CircleShape2D.new()
\t\troom.position = Vector2(100 + number % 10 * 90, 50 + number / 10 * 55)
\t\troom.add_child(shape)
\t\tadd_child(room)
\tgo_on()
func go_on() -> void:
\tentered += 1
\tget_child(entered * 37 % 100).is_open = true
\tif entered == 8:
\t\tpush_error("The last room")
"""
    night = play(with_autoload("nights/one-screen", tmp_path, script), tmp_path, "--headless", minutes=1)
    assert [finding["title"] for finding in night.confirmed()] == ["The last room"]


@pytest.mark.long
def test_a_game_that_no_longer_answers_is_launched_again(tmp_path):
    game = shutil.copytree(GAMES / "bugs" / "start-after-sound", tmp_path / "game")
    (game / "clean").touch()
    first, second = play(game, tmp_path, "--headless", minutes=3.3).runs
    assert [end.detail for end in first.of(RunEnd)] == ["stalled"]
    assert first.seconds + second.seconds == pytest.approx(198, abs=31)


@pytest.mark.long
def test_a_dead_player_is_brought_back_through_the_pause_menu_and_its_question(tmp_path):
    script = """extends CanvasLayer
var died := Label.new()
var lives := 0
func _ready() -> void:
\tprocess_mode = PROCESS_MODE_ALWAYS
\tInputMap.add_action("pause")
\tvar key := InputEventKey.new()
\tkey.physical_keycode = KEY_P
\tInputMap.action_add_event("pause", key)
\tadd_child(died)
\tlive()
func live() -> void:
\tdied.text = ""
\tlives += 1
\tif lives == 4:
\t\tpush_error("The fourth life")
\tawait get_tree().create_timer(20.0).timeout
\tget_tree().current_scene.find_children("*", "CharacterBody2D", true, false)[0].queue_free()
\tdied.text = "You died"
func _input(event: InputEvent) -> void:
\tif event.is_action_pressed("pause") and died.text and get_child_count() == 1:
\t\task("Resume", "Restart", ask.bind("Cancel", "Confirm", start_again))
func start_again() -> void:
\tget_tree().reload_current_scene()
\tlive()
func ask(no: String, yes: String, then: Callable) -> void:
\tvar menu := VBoxContainer.new()
\tmenu.position = Vector2(300, 300)
\tadd_child(menu)
\tfor label: String in [no, yes]:
\t\tvar button := Button.new()
\t\tbutton.text = label
\t\tmenu.add_child(button)
\t\tbutton.pressed.connect(menu.queue_free)
\tmenu.get_child(1).pressed.connect(then)
"""
    night = play(with_autoload("caves", tmp_path, script), tmp_path, "--headless", faults="", minutes=3)
    assert "The fourth life" in [finding["title"] for finding in night.confirmed()]


@pytest.mark.long
@pytest.mark.parametrize(("walls", "confirmed"), [("[-1]", ["dead_input"]), ("[-1, 1]", [])])
def test_a_dead_key_is_confirmed_with_a_wall_behind_the_player_and_room_ahead(tmp_path, walls, confirmed):
    script = f"""extends Node
var player := CharacterBody2D.new()
func _ready() -> void:
\tvar keys := {{"move_left": KEY_A, "move_right": KEY_D, "move_up": KEY_W, "move_down": KEY_S}}
\tfor action: String in keys:
\t\tvar key := InputEventKey.new()
\t\tkey.physical_keycode = keys[action]
\t\tInputMap.add_action(action)
\t\tInputMap.action_add_event(action, key)
\tplayer.name = "Player"
\tplayer.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
\tplace(player, 308, Vector2(32, 32))
\tfor side: int in {walls}:
\t\tplace(StaticBody2D.new(), 304 + side * 36, Vector2(32, 90000))
func place(body: PhysicsBody2D, x: float, size: Vector2) -> void:
\tvar shape := CollisionShape2D.new()
\tshape.shape = RectangleShape2D.new()
\tshape.shape.size = size
\tbody.position = Vector2(x, 300)
\tbody.add_child(shape)
\tadd_child(body)
func _physics_process(_delta: float) -> void:
\tplayer.velocity = 200 * Input.get_vector("move_left", "ui_end", "move_up", "move_down")
\tplayer.move_and_slide()
"""
    night = play(with_autoload("nights/one-screen", tmp_path, script), tmp_path, "--headless", minutes=0.4)
    assert [finding["type"] for finding in night.confirmed()] == confirmed


@pytest.mark.long
def test_every_marked_slot_is_filled_with_a_card(tmp_path):
    script = """extends Node
class Card extends ColorRect:
\tvar home: Vector2
\tfunc _gui_input(event: InputEvent) -> void:
\t\tif event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT and not event.pressed:
\t\t\tget_parent().drop(self, event.global_position)
var slots: Dictionary[Marker2D, Card] = {}
func _ready() -> void:
\tfor number in 6:
\t\tvar card := Card.new()
\t\tcard.home = Vector2(100 + 150 * number, 500)
\t\tcard.position = card.home
\t\tcard.size = Vector2(60, 60)
\t\tvar slot := Marker2D.new()
\t\tslot.position = Vector2(130 + 150 * number, 100)
\t\tslots[slot] = null
\t\tadd_child(card)
\t\tadd_child(slot)
func drop(card: Card, place: Vector2) -> void:
\tcard.position = card.home
\tfor slot in slots:
\t\tslots[slot] = null if slots[slot] == card else slots[slot]
\t\tif slots[slot] == null and slot.position.distance_to(place) < 20:
\t\t\tslots[slot] = card
\t\t\tcard.position = slot.position - card.size / 2
\tif null not in slots.values():
\t\tpush_error("All are filled")
"""
    night = play(with_autoload("nights/one-screen", tmp_path, script), tmp_path, "--headless", minutes=1.5)
    assert [finding["title"] for finding in night.confirmed()] == ["All are filled"]


@pytest.mark.long
def test_a_menu_under_a_cover_that_never_goes_is_worked_by_keyboard(tmp_path):
    script = """extends CanvasLayer
func _ready() -> void:
\tvar menu := VBoxContainer.new()
\tadd_child(menu)
\tfor number in 5:
\t\tvar button := Button.new()
\t\tbutton.text = "Door " + char(65 + number)
\t\tbutton.pressed.connect(func() -> void: push_error(button.text))
\t\tmenu.add_child(button)
\tmenu.get_child(0).grab_focus()
\tvar cover := ColorRect.new()
\tcover.size = Vector2(2000, 2000)
\tadd_child(cover)
"""
    night = play(with_autoload("nights/one-screen", tmp_path, script), tmp_path, "--headless", minutes=0.5)
    assert sorted(finding["title"] for finding in night.confirmed()) == [f"Door {name}" for name in "ABCDE"]
