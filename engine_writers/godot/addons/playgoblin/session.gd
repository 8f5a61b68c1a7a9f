extends Node
## One run: wires the recorders to a source of input, and drives both once a frame.

# The prefix keeps these apart from a game's own global class names, which would win.
const GoblinOptions := preload("options.gd")
const GoblinGame := preload("game.gd")
const GoblinSource := preload("play/source.gd")
const GoblinLink := preload("play/link.gd")
const GoblinTape := preload("play/tape.gd")
const GoblinWander := preload("play/wander.gd")
const GoblinPerson := preload("play/person.gd")
const GoblinPilotStarter := preload("play/pilot_starter.gd")

const FIRST: int = -1073741824
const STOP_KEY: Key = KEY_F8
const USER_FOLDERS: PackedStringArray = [
	"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_DATA_HOME", "XDG_CONFIG_HOME"
]

var _options: GoblinOptions
var _game: GoblinGame
var _source: GoblinSource
var _saves: DirAccess
var _seed: int
var _skipped_frames: int = 0


func _init(args: PackedStringArray) -> void:
	name = "Session"
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_priority = FIRST
	process_physics_priority = FIRST
	add_to_group("playgoblin")
	_options = GoblinOptions.new(args)
	_seed = _options.run_seed()
	seed(_seed)
	_game = GoblinGame.new(_options)
	add_child(_game.meter)
	_source = _choose_source()
	_game.start.source = _source.kind()
	if not _options.has("own-saves"):
		_use_throwaway_saves()
	if _options.has("save"):
		_copy(_options.text("save"), OS.get_user_data_dir(), true)


func _enter_tree() -> void:
	get_tree().node_added.connect(_game.GoblinBox.guard)


func _ready() -> void:
	if _game.ended():
		get_tree().quit(2)
		return
	_game.begin(get_tree())
	get_tree().root.window_input.connect(_on_window_input)
	_game.hands.frames_skipped.connect(_on_frames_skipped)
	_source.begin()
	# A script that did not compile on another build shows here whether it does now.
	if _options.has("compile") and ResourceLoader.exists(_options.text("compile")):
		load(_options.text("compile"))


func _physics_process(_delta: float) -> void:
	_game.meter.begin_physics()
	var skipped: int = roundi(_skipped_frames * Engine.physics_ticks_per_second / GoblinTape.FPS)
	_reseed((Engine.get_physics_frames() + skipped) * 2)


func _process(_delta: float) -> void:
	if _game.ended():
		return
	_game.keep_pace()
	_source.before_observing()
	_game.observe()
	_reseed_frame()
	if not _game.ended():
		_source.tick()
	_game.meter.begin_update()


func _exit_tree() -> void:
	_game.end("quit")


## Called by games, through the group.
func log_event(type: String, data: Variant = null) -> void:
	var reserved: bool = type in _game.run.PROTOCOL_TYPES
	_game.run.write(("game_" + type) if reserved else type, "", _game.run.player_pos, data)


## Undoes a game's own randomize(), so that a tape meets the same random events.
func _reseed(moment: int) -> void:
	seed(hash([_seed, moment]))


func _reseed_frame() -> void:
	_reseed((_game.run.frame + _skipped_frames) * 2 + 1)


func _on_frames_skipped(count: int) -> void:
	_skipped_frames += count
	_reseed_frame()


func _choose_source() -> GoblinSource:
	if _options.has("record"):
		return GoblinPerson.new(_game)
	var tape: GoblinTape = (
		GoblinTape.new(_game, _options.text("tape")) if _options.has("tape") else null
	)
	if _options.has("port"):
		var link: GoblinLink = GoblinLink.new(
			_game, _options.text("port").to_int(), _options.text("token")
		)
		link.begin_with(tape, _options.text("tape-frames").to_int())
		return link
	if tape:
		return tape
	var pilot: Dictionary = {} if _options.has("wander") else GoblinPilotStarter.start(_options)
	if pilot.has("port"):
		return GoblinLink.new(_game, pilot.port, pilot.token)
	return GoblinWander.new(_game, _options)


## Godot works out user:// from the environment each time that it is used.
func _use_throwaway_saves() -> void:
	var shader_cache: String = OS.get_user_data_dir().path_join("shader_cache")
	_saves = DirAccess.create_temp("playgoblin")
	for variable: String in USER_FOLDERS:
		OS.set_environment(variable, _saves.get_current_dir())
	# The renderer has made its folders already, and logs errors if they go missing.
	_copy(shader_cache, OS.get_user_data_dir().path_join("shader_cache"), false)


func _copy(from: String, to: String, with_files: bool) -> void:
	DirAccess.make_dir_recursive_absolute(to)
	if DirAccess.dir_exists_absolute(from):
		for folder: String in DirAccess.get_directories_at(from):
			_copy(from.path_join(folder), to.path_join(folder), with_files)
		for file: String in DirAccess.get_files_at(from) if with_files else PackedStringArray():
			DirAccess.copy_absolute(from.path_join(file), to.path_join(file))


func _on_window_input(event: InputEvent) -> void:
	var key: InputEventKey = event as InputEventKey
	if key and key.pressed and key.keycode == STOP_KEY and not _game.hands.injecting:
		_game.end("stopped")
