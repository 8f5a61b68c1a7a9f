extends RefCounted
## Tells a button that is there to be pointed at from one that has lost its handler.

const GoblinButtons := preload("buttons.gd")
const GoblinScreen := preload("screen.gd")

const TOOLTIP_METHODS: PackedStringArray = ["_get_tooltip", "_make_custom_tooltip"]
## So many wired neighbours of the same make are a menu.
const MENU_SIZE: int = 2

## Two letters in a row, or one of a script that writes a word with one.
static var _word: RegEx = RegEx.create_from_string("\\p{L}{2}|\\p{Lo}")
static var _digit: RegEx = RegEx.create_from_string("\\d")


static func has_tooltip(control: Control) -> bool:
	return not control.tooltip_text.is_empty() or Array(TOOLTIP_METHODS).any(control.has_method)


## Whether it listens for the pointer in a way that no wired button does, as all do for a sound.
static func has_own_handler(control: Control, buttons: Array) -> bool:
	var unshared: Array = _handlers(control)
	for other: BaseButton in buttons if unshared else []:
		if GoblinButtons.is_wired(other):
			var shared: Array = _handlers(other)
			unshared = unshared.filter(func(handler: String) -> bool: return handler not in shared)
	return not unshared.is_empty()


## Whether it shows only a picture, a sign or a figure, and stands in no menu.
static func is_a_badge(button: BaseButton) -> bool:
	return not (_offers_something(button) or _is_odd_one_out(button))


## Whether it is plain that a click should do something, whatever hovering shows.
static func is_meant_for_clicks(button: BaseButton) -> bool:
	# The editor's names for a handler, which stays when its signal is disconnected.
	for spelling: String in [button.name, button.name.to_snake_case()]:
		var handler: String = "_on_%s_pressed" % spelling
		if button.has_method(handler) or (button.owner and button.owner.has_method(handler)):
			return true
	return _offers_something(button) and _is_odd_one_out(button)


static func _offers_something(button: BaseButton) -> bool:
	var caption: String = GoblinButtons.caption(button)
	return _word.search(caption) != null and _digit.search(caption) == null


## Whether its neighbours answer the pointer just as it does, and are all wired besides.
static func _is_odd_one_out(button: BaseButton) -> bool:
	var make: Array = _make(button)
	var alike: Array = button.get_parent().get_children().filter(
		func(other: Node) -> bool:
			return other != button and other is BaseButton and _make(other) == make
	)
	var answers: bool = has_tooltip(button) or button.mouse_entered.has_connections()
	return answers and alike.size() >= MENU_SIZE and alike.all(GoblinButtons.is_wired)


static func _make(button: BaseButton) -> Array:
	return [
		button.get_class(),
		button.get(&"flat"),
		button.focus_mode,
		button.mouse_default_cursor_shape,
		button.theme_type_variation,
		GoblinScreen.is_shown(button),
		has_tooltip(button),
		button.mouse_entered.has_connections(),
	]


## Without their arguments, so that one function which serves many buttons is the same for each.
static func _handlers(control: Control) -> Array:
	return control.mouse_entered.get_connections().map(
		func(connection: Dictionary) -> String:
			var handler: Callable = connection.callable
			var object: Object = handler.get_object()
			var script: Script = object.get_script() if object else null
			var id: int = script.get_instance_id() if script else handler.get_object_id()
			return "%d %s" % [id, handler.get_method()]
	)
