extends RefCounted
## Turns what a source holds into real input events, and writes them down as the tape.

## Before the game hears of it.
signal pointer_moved(to: Vector2)
signal pressing(at: Vector2)
signal frames_skipped(count: int)

const GoblinRunLog := preload("../record/run_log.gd")
const GoblinBindings := preload("../sense/bindings.gd")
const GoblinCursor := preload("cursor.gd")
const GoblinTooltips := preload("tooltips.gd")

## True while an event of ours is on its way, as against a person's.
var injecting: bool = false
var pointer: Vector2 = Vector2.ZERO

var _run: GoblinRunLog
var _root: Window
var _held: Array = []
var _mouse_mask: int = 0
var _queued: bool = false
## Games that poll the cursor ask the display. Only one that is the bot's own may be steered.
var _cursor: GoblinCursor


func _init(run: GoblinRunLog, root: Window, warps_cursor: bool) -> void:
	_run = run
	_root = root
	if warps_cursor:
		_cursor = GoblinCursor.new(root)
	if DisplayServer.get_name() == "headless":
		root.get_tree().node_added.connect(GoblinTooltips.give_room)


## Sends the release of a key that no keyboard has, and sees whether the window gets it.
func input_arrives() -> bool:
	var arrived: Array[InputEvent] = []
	var listener: Callable = func(event: InputEvent) -> void: arrived.append(event)
	_root.window_input.connect(listener)
	_send(_key(KEY_F35, false))
	_root.window_input.disconnect(listener)
	return not arrived.is_empty()


## [param input] is the data of an input event: hold, and perhaps look, pointer, queued and skipped.
func apply(input: Dictionary) -> void:
	var hold: Array = input.get("hold", [])
	var look: Variant = input.get("look")
	var place: Variant = input.get("pointer")
	var skipped: int = input.get("skipped", 0)
	if hold == _held and look == null and place == null and skipped == 0:
		return
	var data: Dictionary = {"frame": _run.frame, "hold": hold}
	if look != null:
		data.look = look
	if place != null:
		data.pointer = place
	_queued = input.get("queued", false)
	if _queued:
		data.queued = true
	if skipped:
		data.skipped = skipped
		frames_skipped.emit(skipped)
	# Written first: the game may not live through it.
	_run.write("input", "", [], data)
	_run.flush()
	if place != null:
		_move_pointer(Vector2(place[0], place[1]))
	if look != null:
		_send(_motion(Vector2(look[0], look[1])))
	var before: Array = _held
	_held = hold
	for input_name: String in before:
		if input_name not in hold:
			_switch(input_name, false)
	for input_name: String in hold:
		if input_name not in before:
			_switch(input_name, true)


func _move_pointer(to: Vector2) -> void:
	var step: Vector2 = to - pointer
	pointer = to
	pointer_moved.emit(to)
	var is_captured: bool = Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	if _cursor and not is_captured:
		_cursor.move_to(to)
	_send(_motion(Vector2.ZERO if is_captured else step))


func _switch(input_name: String, down: bool) -> void:
	var which: String = input_name.substr(input_name.find(":") + 1)
	match input_name.get_slice(":", 0):
		"key":
			_send(_shortcut(OS.find_keycode_from_string(which), down))
		"char":
			_send(_character(which, down))
		"mouse":
			if down:
				GoblinTooltips.close_under(pointer, _root)
			if down and which == "left":
				pressing.emit(pointer)
			var index: MouseButton = GoblinBindings.MOUSE_BUTTONS.get(which, MOUSE_BUTTON_LEFT)
			var click: InputEventMouseButton = _mouse_button(index, down)
			click.double_click = down and which == "double"
			_send(click)
		"pad":
			var button: InputEventJoypadButton = InputEventJoypadButton.new()
			button.button_index = which.to_int() as JoyButton
			button.pressed = down
			_send(button)
		"axis":
			var stick: InputEventJoypadMotion = InputEventJoypadMotion.new()
			stick.axis = which.left(-1).to_int() as JoyAxis
			stick.axis_value = (1.0 if which.ends_with("+") else -1.0) if down else 0.0
			_send(stick)


func _key(code: Key, down: bool) -> InputEventKey:
	var event: InputEventKey = InputEventKey.new()
	event.keycode = code
	event.physical_keycode = code
	event.key_label = code
	event.pressed = down
	if code < KEY_SPECIAL:
		event.unicode = char(code).to_lower().unicode_at(0)
	return event


## [param code] may have modifiers, as that of "Ctrl+S" has.
func _shortcut(code: Key, down: bool) -> InputEventKey:
	var event: InputEventKey = _key((code & KEY_CODE_MASK) as Key, down)
	event.shift_pressed = code & KEY_MASK_SHIFT != 0
	event.ctrl_pressed = code & KEY_MASK_CTRL != 0
	event.alt_pressed = code & KEY_MASK_ALT != 0
	event.meta_pressed = code & KEY_MASK_META != 0
	if code & (KEY_MASK_CTRL | KEY_MASK_ALT | KEY_MASK_META):
		event.unicode = 0
	elif event.shift_pressed and event.unicode:
		event.unicode = char(event.unicode).to_upper().unicode_at(0)
	return event


func _character(letter: String, down: bool) -> InputEventKey:
	var event: InputEventKey = _key(letter.to_upper().unicode_at(0) as Key, down)
	event.unicode = letter.unicode_at(0)
	event.shift_pressed = letter != letter.to_lower()
	return event


func _mouse_button(button: MouseButton, down: bool) -> InputEventMouseButton:
	var bit: int = 1 << (button - 1)
	_mouse_mask = _mouse_mask | bit if down else _mouse_mask & ~bit
	var event: InputEventMouseButton = InputEventMouseButton.new()
	event.button_index = button
	event.pressed = down
	return _at_pointer(event)


func _motion(step: Vector2) -> InputEventMouseMotion:
	var event: InputEventMouseMotion = InputEventMouseMotion.new()
	event.relative = step
	event.screen_relative = step
	if _cursor:
		_cursor.motion = event
	return _at_pointer(event)


func _at_pointer(event: InputEventMouse) -> InputEventMouse:
	event.position = pointer
	event.global_position = pointer
	event.button_mask = _mouse_mask
	return event


func _send(event: InputEvent) -> void:
	injecting = true
	Input.parse_input_event(event)
	# Left in the engine's queue, it arrives as a person's does: before the next frame's physics.
	if not _queued:
		Input.flush_buffered_events()
	injecting = false
