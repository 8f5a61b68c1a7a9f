extends RefCounted
## Remembers what pointing at each button has done, as against clicking it.

const GoblinCensus := preload("../sense/census.gd")
const GoblinScreen := preload("../sense/screen.gd")
const GoblinHovering := preload("../sense/hovering.gd")
const GoblinSnapshot := preload("../sense/snapshot.gd")

var _tree: SceneTree
var _census: GoblinCensus
## The button that the pointer is on. Until a press, what was there before, and the first changes.
var _visited: int = 0
var _before: Dictionary = {}
var _first_changes: Array = []
## These are by button.
var _shows_something: Dictionary[int, bool] = {}
var _makes_a_sound: Dictionary[int, bool] = {}
var _covers: Dictionary[int, int] = {}


func _init(tree: SceneTree, census: GoblinCensus) -> void:
	_tree = tree
	_census = census


## [param button] is null where the pointer goes to none.
func on_coming_to(button: BaseButton) -> void:
	var id: int = button.get_instance_id() if button else 0
	if id != _visited:
		_visited = id
		_before = GoblinSnapshot.take(_tree, _census) if button else {}
		_first_changes = []


func on_settled(now: Dictionary) -> void:
	if _before and now and _first_changes.is_empty():
		_first_changes = GoblinSnapshot.differences(_before, now)


## [param restless] has the keys of what changes by itself.
func on_pressing(
	button: BaseButton, pointer: Vector2, now: Dictionary, restless: Dictionary
) -> void:
	var id: int = button.get_instance_id()
	if id != _visited or _before.is_empty():
		return
	for key: Variant in _first_changes:
		if key is String and key.begins_with("sound"):
			_makes_a_sound[id] = true
		# What is gone or emptied was the last button's.
		elif key is int and now.has(key) and not restless.has(key) and not _is_blank(key):
			_shows_something[id] = true
	for key: Variant in now:
		if key is int and not _before.has(key) and _lies_over(button, key, pointer):
			_covers[id] = key
	_before = {}


## Whether the game's own tooltip, which the bot opened by resting there, is in the click's way.
func has_covered(button: BaseButton, pointer: Vector2) -> bool:
	var id: int = button.get_instance_id()
	return _covers.has(id) and _lies_over(button, _covers[id], pointer)


## Whether an unwired button may be there only for what hovering shows.
func may_be_all_of(button: BaseButton, taker: Control) -> bool:
	if GoblinHovering.is_meant_for_clicks(button):
		return false
	var id: int = button.get_instance_id()
	var part: Control = taker if taker and button.is_ancestor_of(taker) else button
	if GoblinHovering.has_tooltip(button) or GoblinHovering.has_tooltip(part):
		return true
	# A handler of its own may show something later, or in the world.
	var may_show: bool = GoblinHovering.has_own_handler(part, _census.buttons())
	return _shows_something.has(id) or (may_show and not _makes_a_sound.has(id))


static func _is_blank(id: int) -> bool:
	var control: Object = instance_from_id(id)
	return (
		(control is Label or control is RichTextLabel) and GoblinScreen.text_of(control).is_empty()
	)


static func _lies_over(button: BaseButton, id: int, pointer: Vector2) -> bool:
	var control: Control = instance_from_id(id)
	if not GoblinCensus.is_drawn(control) or control.mouse_filter == Control.MOUSE_FILTER_IGNORE:
		return false
	if button.is_ancestor_of(control) and control.mouse_filter == Control.MOUSE_FILTER_PASS:
		return false
	var is_behind: bool = (
		control.get_canvas() == button.get_canvas() and not control.is_greater_than(button)
	)
	return not is_behind and GoblinScreen.window_rect(control).has_point(pointer)
