extends RefCounted
## The recorders and the hands: all that a source of input may see of the game and do to it.

const GoblinOptions := preload("options.gd")
const GoblinRunLog := preload("record/run_log.gd")
const GoblinRunStart := preload("record/run_start.gd")
const GoblinErrors := preload("record/errors.gd")
const GoblinCode := preload("record/code.gd")
const GoblinMeter := preload("record/frame_meter.gd")
const GoblinScenes := preload("record/scenes.gd")
const GoblinPlayer := preload("record/player.gd")
const GoblinTexts := preload("record/texts.gd")
const GoblinCutTexts := preload("record/cut_texts.gd")
const GoblinOptionValues := preload("record/option_values.gd")
const GoblinScenesMet := preload("record/scenes_met.gd")
const GoblinClicks := preload("record/clicks.gd")
const GoblinPictures := preload("record/pictures.gd")
const GoblinLooks := preload("record/prototype_look.gd")
const GoblinTriggers := preload("record/triggers.gd")
const GoblinVariables := preload("record/variables.gd")
const GoblinCensus := preload("sense/census.gd")
const GoblinBodies := preload("sense/bodies.gd")
const GoblinHands := preload("play/hands.gd")
const GoblinPopups := preload("play/popups.gd")
const GoblinBox := preload("stand_ins/box.gd")
const GoblinClock := preload("stand_ins/clock.gd")
const GoblinDialogs := preload("stand_ins/dialogs.gd")
const GoblinLetterCase := preload("stand_ins/letter_case.gd")
const GoblinLoads := preload("stand_ins/loads.gd")
const GoblinSounds := preload("stand_ins/sounds.gd")
const GoblinThreads := preload("stand_ins/threads.gd")
# Only the game calls these, but they must be compiled while warnings are off.
const GoblinDisplay := preload("stand_ins/display.gd")
const GoblinTraces := preload("stand_ins/traces.gd")

const SCENE_SETTLE_S: float = 1.5
## A game that stops its clock for fewer frames may only mark a hit.
const STOPPED_FRAMES: int = 20
const MAX_BLOCKED_CALLS: int = 2000
const OTHER_RENDERER: String = (
	"The project's own renderer did not start here, so the game was drawn with Compatibility.\n"
	+ "Its pictures may look wrong. Install a Vulkan driver, such as Debian's mesa-vulkan-drivers."
)

var tree: SceneTree
var run: GoblinRunLog
var start: GoblinRunStart
var meter: GoblinMeter
var census: GoblinCensus
var scenes: GoblinScenes
var player: GoblinPlayer
var pictures: GoblinPictures
var hands: GoblinHands
var code: GoblinCode
var cut_texts: GoblinCutTexts
var variables: GoblinVariables
## Null unless the launch is compared with another. No other launch compiles its scripts.
var changes: RefCounted

var _errors: GoblinErrors
var _triggers: GoblinTriggers
var _texts: GoblinTexts
var _option_values: GoblinOptionValues
var _scenes_met: GoblinScenesMet
var _clicks: GoblinClicks
var _sounds: GoblinSounds
var _letter_case: GoblinLetterCase
var _warps_cursor: bool
var _fixed_fps: int
var _purpose: String
var _blocked_calls: int = 0
var _stopped_frames: int = 0
var _next_frame_us: int = -1
var _next_scan: float = 0.0
var _scenes_looked_at: Dictionary[String, bool] = {}


func _init(game_tree: SceneTree, options: GoblinOptions) -> void:
	tree = game_tree
	_fixed_fps = int(options.number("fps", 0.0))
	_purpose = options.text("purpose")
	var folder: String = options.run_folder()
	start = GoblinRunStart.new(options, folder.get_file())
	run = GoblinRunLog.new(folder, start.describe)
	var watched: Dictionary = options.watched()
	_triggers = GoblinTriggers.new(run, tree, watched)
	code = GoblinCode.new(run, options.text("watch"), _triggers)
	_errors = GoblinErrors.new(run, code)
	OS.add_logger(_errors)
	# A project can mute its errors, and then no logger hears them.
	Engine.print_error_messages = true
	GoblinClock.is_timed = _purpose == "timing"
	GoblinBox.network = options.text("network", "cut")
	GoblinBox.is_export = options.has("export")
	GoblinBox.on_blocked = _write_blocked_call
	if GoblinBox.network != "open":
		tree.node_added.connect(GoblinBox.guard)
	# A pack minds the letter case on every system, and only a copy may be given links.
	if options.has("copy") and not GoblinBox.is_export:
		_letter_case = GoblinLetterCase.new()
		GoblinLetterCase.is_on = true
		ResourceLoader.add_resource_format_loader(_letter_case, true)
	meter = GoblinMeter.new(run)
	pictures = GoblinPictures.new(run, meter, options)
	census = GoblinCensus.new()
	variables = GoblinVariables.new(run, meter, tree, census)
	variables.begin(options.keeps_general_record(), watched.get("names", []))
	if options.has("compared"):
		var home: String = get_script().resource_path.get_base_dir()
		changes = load(home.path_join("compared/changes.gd")).new(self, options)
	if options.has("language"):
		TranslationServer.set_locale(options.text("language"))
	_warps_cursor = options.has("own-display")
	if _fixed_fps:
		_sounds = GoblinSounds.new(census, _fixed_fps, options.has("sound-positions"))


## Called when the root has entered the tree, and no other node has.
func begin() -> void:
	var is_headless: bool = DisplayServer.get_name() == "headless"
	start.size_window(tree.root)
	if is_headless:
		census.window_added.connect(GoblinPopups.keep_size)
	# Input is sent to the main window, and reaches only the windows inside it.
	tree.root.gui_embed_subwindows = true
	census.window_added.connect(GoblinDialogs.keep_in)
	run.open()
	if start.has_other_renderer():
		run.write("setup_error", OTHER_RENDERER, [], {"fatal": false})
	_scenes_met = GoblinScenesMet.new(run, census)
	census.watch(tree)
	code.writes_at_once = _purpose == "replay"
	if _purpose == "timing":
		meter.costs = GoblinMeter.GoblinCosts.new(run, tree)
	scenes = GoblinScenes.new(run, tree, census)
	player = GoblinPlayer.new(run, census)
	_texts = GoblinTexts.new(run, census)
	cut_texts = GoblinCutTexts.new(run, census)
	_option_values = GoblinOptionValues.new(run, census)
	_clicks = GoblinClicks.new(run, tree, census, pictures)
	hands = GoblinHands.new(run, tree.root, _warps_cursor)
	hands.pointer_moved.connect(_clicks.on_pointer_moved)
	hands.pressing.connect(_clicks.on_pressing)
	tree.root.window_input.connect(_on_window_input)
	pictures.begin(tree.root, census)


func begin_physics() -> void:
	if run.frame < 0 and _fixed_fps:
		GoblinClock.advance_to(-1.0 / _fixed_fps)
	meter.begin_physics()


## Records what the last frame did.
func observe() -> void:
	Engine.print_error_messages = true
	code.write_reached()
	_triggers.end_frame()
	meter.leave_out(GoblinClock.stretched_us())
	var real_seconds: float = meter.begin_frame()
	run.frame += 1
	_stopped_frames = _stopped_frames + 1 if Engine.time_scale == 0.0 else 0
	run.t = float(run.frame) / _fixed_fps if _fixed_fps else run.t + real_seconds
	if _fixed_fps:
		_advance_clock()
	GoblinLetterCase.remove_second_names()
	if changes:
		changes.tick()
	if _sounds and run.frame % GoblinSounds.EVERY_FRAMES == 0:
		_sounds.tick()
	if run.frame == 0:
		if not hands.input_arrives():
			fail("Injected input does not reach the game's window.")
	if scenes.changed():
		player.announce()
	variables.tick(_errors.last_new_frame == run.frame - 1)
	player.tick()
	_clicks.tick()
	_option_values.tick()
	if run.t >= _next_scan:
		_next_scan = run.t + 0.499
		_scan()
	pictures.tick()


## From now on a person is watching: every frame is drawn, and none ahead of its time.
func show() -> void:
	pictures.draw_every_frame()
	_next_frame_us = Time.get_ticks_usec()


func keep_pace() -> void:
	if _next_frame_us < 0 or _fixed_fps == 0:
		return
	var now: int = Time.get_ticks_usec()
	meter.pause()
	OS.delay_usec(maxi(0, _next_frame_us - now))
	meter.resume()
	_next_frame_us = maxi(_next_frame_us, now) + roundi(1000000.0 / _fixed_fps)


## For a source that does not try out which body is the player.
func guess_player() -> void:
	var candidates: Array = [] if player.is_here() else GoblinBodies.candidates(census)
	if candidates:
		var body: Node = tree.root.get_node(candidates[0].path)
		var stands: bool = body is CharacterBody2D and (body.is_on_floor() or body.velocity.y > 0.0)
		player.follow(body, body is Node3D or stands, true)


func is_paused() -> bool:
	return tree.paused or _stopped_frames > STOPPED_FRAMES


func ended() -> bool:
	return run.closed


func fail(reason: String) -> void:
	run.write("setup_error", reason)
	end("setup_error")


func end(reason: String) -> void:
	if ended():
		return
	_errors.write_repeats()
	code.write_counts()
	_triggers.end_frame()
	if reason not in ["quit", "setup_error"]:
		variables.finish()
	meter.write_batch()
	run.close(reason)
	OS.remove_logger(_errors)
	if _letter_case:
		ResourceLoader.remove_resource_format_loader(_letter_case)
	if reason != "quit":
		tree.quit()


## Threads finish the last frame's work at its time, and then those that are due wake up.
func _advance_clock() -> void:
	for region: Node in census.navigation_regions():
		GoblinLoads.watch_region(region)
	if not GoblinThreads.has_any():
		GoblinClock.advance_to(run.t)
		return
	meter.pause()
	GoblinThreads.hold_frame()
	GoblinClock.advance_to(run.t)
	GoblinThreads.hold_frame()
	GoblinThreads.keep_pace()
	meter.resume()


## The window tells of an event before the game hears of it.
func _on_window_input(event: InputEvent) -> void:
	if event.is_pressed() and not event.is_echo():
		variables.on_press(event, hands.injecting)
	_triggers.on_input(event)


func _write_blocked_call(host: String) -> void:
	_blocked_calls += 1
	if _blocked_calls <= MAX_BLOCKED_CALLS:
		run.write("call_blocked", host)


func _scan() -> void:
	_errors.write_repeats()
	if _texts.scan():
		pictures.want(5.0)
	if _purpose != "timing":
		_scenes_met.scan()
		_option_values.scan()
		if cut_texts.scan():
			pictures.want(0.4)
	if _errors.take_news():
		pictures.want(1.0)
	if run.t - scenes.since >= SCENE_SETTLE_S and not _scenes_looked_at.has(scenes.current):
		_scenes_looked_at[scenes.current] = true
		GoblinLooks.record(run, tree.root)
		pictures.want(1.0)
	run.flush()
