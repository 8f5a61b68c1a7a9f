extends RefCounted
## What the first line of a run says about the game and the machine.

const GoblinOptions := preload("../options.gd")
const GoblinSpace := preload("../sense/space.gd")

const WRITER_VERSION: String = "0.3.0"
const MAX_SIDE_PX: int = 8192

var source: String = "wander"

var _options: GoblinOptions
var _run_id: String


func _init(options: GoblinOptions, run_id: String) -> void:
	_options = options
	_run_id = run_id


func size_window(root: Window) -> void:
	var wanted: Vector2i = _window_px()
	if wanted != root.size:
		# A project that asks for the full screen gets it, in spite of --windowed.
		if DisplayServer.get_name() != "headless":
			root.mode = Window.MODE_WINDOWED
		root.size = wanted


## The size to play at. A tape needs the one that it had, since it gives the pointer in pixels.
func _window_px() -> Vector2i:
	# The headless window is 64 x 64, and every click would miss.
	if DisplayServer.get_name() == "headless":
		return _size_in("tape-window", window_size())
	return _size_in("tape-window", _size_in("window", DisplayServer.window_get_size()))


func has_other_renderer() -> bool:
	var is_drawn: bool = DisplayServer.get_name() != "headless"
	return is_drawn and RenderingServer.get_current_rendering_method() != _own_renderer()


func window_size() -> Vector2i:
	var width: int = ProjectSettings.get_setting("display/window/size/viewport_width")
	var height: int = ProjectSettings.get_setting("display/window/size/viewport_height")
	return _size_in("window", Vector2i(width, height))


## The size that a flag gives, such as 1512x648.
func _size_in(flag: String, default: Vector2i) -> Vector2i:
	var sides: PackedFloat64Array = _options.text(flag).split_floats("x")
	if sides.size() != 2:
		return default
	return Vector2i(int(sides[0]), int(sides[1])).clampi(1, MAX_SIDE_PX)


func describe() -> Dictionary:
	var tree: SceneTree = Engine.get_main_loop() as SceneTree
	var scene: Node = tree.current_scene if tree else null
	var main: String = ResourceUID.ensure_path(
		ProjectSettings.get_setting("application/run/main_scene")
	)
	var flat: bool = scene != null and scene.find_children("*", "Node3D", true, false).is_empty()
	var records: Array[String] = ["input", "error", "text", "click", "frames", "prototype_look"]
	records += ["text_cut", "option_value", "scene_met"] as Array[String]
	if _options.keeps_general_record() or _options.watched().get("names"):
		records.append("variables_changed")
	if _options.watched():
		records.append("rule_trigger")
	var drawn: String = _options.text("draw", "all")
	if DisplayServer.get_name() == "headless":
		drawn = "none"
	var game_args: Array = Array(OS.get_cmdline_user_args()).filter(
		func(arg: String) -> bool: return not arg.begins_with("--playgoblin")
	)
	return {
		"protocol": 2,
		"run_id": _run_id,
		"engine": "godot",
		"engine_version": Engine.get_version_info().string,
		"made_with": _options.text("made-with"),
		"writer_version": WRITER_VERSION,
		"game": ProjectSettings.get_setting("application/config/name"),
		"build": str(ProjectSettings.get_setting("application/config/version", "")),
		"commit": _options.text("commit"),
		"seed": _options.run_seed(),
		"scene": scene.scene_file_path if scene else main,
		"space": "2d" if flat else "3d",
		"px_per_m": GoblinSpace.PX_PER_M,
		"purpose": _options.text("purpose", "replay" if source == "tape" else "explore"),
		"source": source,
		"started_from":
		{
			"name": _options.text("start"),
			"scene": _options.text("scene"),
			"args": game_args,
			"language": _options.text("language"),
			"window": _options.text("window"),
			"tape": _options.text("tape").get_base_dir().get_file()
		},
		"drawn": drawn,
		"window_px": [_window_px().x, _window_px().y],
		"fast_forward": _options.has("fps"),
		"fixed_fps": int(_options.number("fps", 0.0)),
		"machine":
		{
			"os": OS.get_name(),
			"cpu": OS.get_processor_name(),
			"cores": OS.get_processor_count(),
			"gpu": RenderingServer.get_video_adapter_name()
		},
		"display":
		{
			"width": window_size().x,
			"height": window_size().y,
			"server": DisplayServer.get_name(),
			"renderer": RenderingServer.get_current_rendering_method(),
			"own_renderer": _own_renderer(),
			"vsync": DisplayServer.window_get_vsync_mode() != DisplayServer.VSYNC_DISABLED
		},
		"records": records,
	}


func _own_renderer() -> String:
	return ProjectSettings.get_setting_with_override("rendering/renderer/rendering_method")
