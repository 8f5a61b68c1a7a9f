extends RefCounted
## The game's input map, in the protocol's names for keys and buttons.

const MOUSE_BUTTONS: Dictionary[String, MouseButton] = {
	"left": MOUSE_BUTTON_LEFT,
	"right": MOUSE_BUTTON_RIGHT,
	"middle": MOUSE_BUTTON_MIDDLE,
	"wheel_up": MOUSE_BUTTON_WHEEL_UP,
	"wheel_down": MOUSE_BUTTON_WHEEL_DOWN,
}
const USEFUL_BUILT_INS: PackedStringArray = [
	"ui_left", "ui_right", "ui_up", "ui_down", "ui_accept", "ui_select", "ui_cancel"
]


## Each action with its inputs, keys first. The game's own actions come before the engine's.
static func describe(named_keys: Array) -> Array:
	var declared: Array = []
	var built_in: Array = []
	for action: String in InputMap.get_actions():
		# A game may name its own like ui_pause, but only the engine's have a default.
		var is_built_in: bool = (
			action.begins_with("ui_")
			and ProjectSettings.property_get_revert("input/" + action) != null
		)
		if is_built_in and action not in USEFUL_BUILT_INS:
			continue
		var events: Array = InputMap.action_get_events(action)
		var inputs: Array = events.map(_name_of)
		var ordered: Array = []
		for device: String in ["key:", "mouse:", "pad:", "axis:"]:
			ordered += inputs.filter(func(input: String) -> bool: return input.begins_with(device))
		var binding: Dictionary = {
			"action": action,
			"inputs": ordered,
			"shortcuts": events.filter(_is_a_shortcut).map(_name_of_shortcut),
			"built_in": is_built_in,
		}
		(built_in if binding.built_in else declared).append(binding)
	for key: String in named_keys:
		built_in.append({"action": "key " + key, "inputs": ["key:" + key], "built_in": true})
	return declared + built_in


## Empty for a shortcut, and for another player's pad.
static func _name_of(event: InputEvent) -> String:
	if event is InputEventKey:
		var code: Key = _code_of(event)
		return "key:" + OS.get_keycode_string(code) if code and not _is_a_shortcut(event) else ""
	if event is InputEventMouseButton and MOUSE_BUTTONS.find_key(event.button_index):
		return "mouse:" + MOUSE_BUTTONS.find_key(event.button_index)
	if event is InputEventJoypadButton and event.device <= 0:
		return "pad:%d" % event.button_index
	if event is InputEventJoypadMotion and event.device <= 0:
		return "axis:%d%s" % [event.axis, "+" if event.axis_value > 0.0 else "-"]
	return ""


static func _is_a_shortcut(event: InputEvent) -> bool:
	if event is not InputEventKey or event.get_modifiers_mask() == 0:
		return false
	return _code_of(event) not in [KEY_NONE, KEY_SHIFT, KEY_CTRL, KEY_ALT]


static func _name_of_shortcut(event: InputEventKey) -> String:
	var modifiers: Dictionary[String, bool] = {
		"Shift+": event.shift_pressed,
		"Ctrl+": event.ctrl_pressed,
		"Alt+": event.alt_pressed,
		"Meta+": event.meta_pressed,
	}
	var held: Array = modifiers.keys().filter(func(name: String) -> bool: return modifiers[name])
	return "key:" + "".join(held) + OS.get_keycode_string(_code_of(event))


static func _code_of(event: InputEventKey) -> Key:
	return event.physical_keycode if event.physical_keycode else event.keycode
