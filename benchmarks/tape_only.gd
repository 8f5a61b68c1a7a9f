extends SceneTree
## The baseline for recording_cost.py: presses a tape's inputs and records nothing.

const GoblinRunStart := preload("res://.godot/playgoblin/record/run_start.gd")
const GoblinHands := preload("res://.godot/playgoblin/play/hands.gd")

var _hands: GoblinHands
var _inputs: Array = []
var _frame: int = -1
var _last_frame: int = 0


class SilentLog:
	extends "res://.godot/playgoblin/record/run_log.gd"

	func write(
		_type: String, _detail: String = "", _pos: Array = [], _data: Variant = null
	) -> void:
		pass

	func flush() -> void:
		pass


func _initialize() -> void:
	var args: PackedStringArray = OS.get_cmdline_user_args()
	for line: String in FileAccess.get_file_as_string(args[0]).split("\n", false):
		var event: Dictionary = JSON.parse_string(line)
		if event.type == "input":
			_inputs.push_front(event.data)
		elif event.type == "run_end":
			_last_frame = event.data.frame
	_hands = GoblinHands.new(SilentLog.new(args[1], Callable()), root, false)
	current_scene = _add_main_scene()


func _process(_delta: float) -> bool:
	_frame += 1
	if _frame == 0:
		root.size = GoblinRunStart.window_size()
	if _frame == _last_frame:
		print("ended in ", current_scene.scene_file_path)
	while _inputs and _inputs.back().frame <= _frame:
		_hands.apply(_inputs.pop_back())
	return _frame >= _last_frame


func _add_main_scene() -> Node:
	var scene: Node = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
	root.add_child(scene)
	return scene
