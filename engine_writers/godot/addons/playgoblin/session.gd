extends RefCounted
## One run: wires the recorders to a source of input, and drives both once a frame.
##
## It is no node, so that a game finds nothing of ours in its tree. The tree's signals drive it.

# The prefix keeps these apart from a game's own global class names, which would win.
const GoblinOptions := preload("options.gd")
const GoblinGame := preload("game.gd")
const GoblinListener := preload("listener.gd")
const GoblinScripts := preload("sense/scripts.gd")
const GoblinSaves := preload("saves.gd")
const GoblinSource := preload("play/source.gd")
const GoblinTape := preload("play/tape.gd")
const GoblinChance := preload("stand_ins/chance.gd")

const STOP_KEY: Key = KEY_F8

## A signal does not keep its listener alive.
static var _running: RefCounted

var _tree: SceneTree
var _options: GoblinOptions
var _game: GoblinGame
var _source: GoblinSource
var _saves: GoblinSaves
var _skipped_frames: int = 0


func _init(tree: SceneTree, args: PackedStringArray) -> void:
	_running = self
	_tree = tree
	_options = GoblinOptions.new(args)
	GoblinChance.begin(_options.run_seed())
	GoblinScripts.learn_from_launcher(get_script().resource_path.get_base_dir())
	_game = GoblinGame.new(tree, _options)
	_source = _choose_source()
	_game.start.source = _source.kind()
	_saves = GoblinSaves.new(_options)
	# Connected before any script of the game has run, so each of these is called first.
	tree.root.tree_entered.connect(_begin)
	tree.physics_frame.connect(_on_physics_frame)
	tree.process_frame.connect(_on_process_frame)
	tree.root.tree_exiting.connect(_end)


func _begin() -> void:
	if _game.ended():
		_tree.quit(2)
		return
	if not _options.has("unasked"):
		_tree.root.add_child(GoblinListener.new(_game.run), false, Node.INTERNAL_MODE_FRONT)
	_game.begin()
	_tree.root.window_input.connect(_on_window_input)
	_game.hands.frames_skipped.connect(_on_frames_skipped)
	_source.begin()
	# A script that did not compile on another build shows here whether it does now.
	if _options.has("compile") and ResourceLoader.exists(_options.text("compile")):
		load(_options.text("compile"))


func _on_physics_frame() -> void:
	_game.begin_physics()
	var skipped: int = roundi(_skipped_frames * Engine.physics_ticks_per_second / GoblinTape.FPS)
	GoblinChance.reseed((Engine.get_physics_frames() + skipped) * 2)


func _on_process_frame() -> void:
	if _game.ended():
		return
	_game.keep_pace()
	_source.before_observing()
	_game.observe()
	_reseed_frame()
	if not _game.ended():
		_source.tick()
	_game.meter.begin_update()


func _end() -> void:
	_game.end("quit")
	_running = null


func _reseed_frame() -> void:
	GoblinChance.reseed((_game.run.frame + _skipped_frames) * 2 + 1)


func _on_frames_skipped(count: int) -> void:
	_skipped_frames += count
	_reseed_frame()


func _choose_source() -> GoblinSource:
	if _options.has("record"):
		return _compiled("play/person.gd").new(_game)
	var tape: GoblinTape = (
		GoblinTape.new(_game, _options.text("tape")) if _options.has("tape") else null
	)
	if _options.has("port"):
		var link: GoblinSource = _compiled("play/link.gd").new(
			_game, _options.text("port").to_int(), _options.text("token")
		)
		link.begin_with(tape, _options.text("tape-frames").to_int())
		return link
	if tape:
		return tape
	if not _options.has("wander"):
		var pilot: Dictionary = _compiled("play/pilot_starter.gd").start(_options)
		if pilot.has("port"):
			return _compiled("play/link.gd").new(_game, pilot.port, pilot.token)
	return _compiled("play/wander.gd").new(_game, _options)


## Loads a script that only some runs need. Compiling ours is half of a small game's start.
func _compiled(path: String) -> GDScript:
	return load(get_script().resource_path.get_base_dir().path_join(path))


func _on_window_input(event: InputEvent) -> void:
	var key: InputEventKey = event as InputEventKey
	if key and key.pressed and key.keycode == STOP_KEY and not _game.hands.injecting:
		_game.end("stopped")
