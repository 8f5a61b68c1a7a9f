extends RefCounted
## Saves pictures into frames/. A fast-forwarded run draws nothing but these.

const GoblinOptions := preload("../options.gd")
const GoblinRunLog := preload("run_log.gd")
const GoblinMeter := preload("frame_meter.gd")
const GoblinCensus := preload("../sense/census.gd")
const GoblinStage := preload("../sense/stage.gd")

const WIDTH: int = 640
const QUALITY: float = 0.75
const FILM_QUALITY: float = 0.95
const SHADOW: String = "rendering/lights_and_shadows/directional_shadow/"
const MAX_PICTURES: int = 600
const FLAT_FOLLOW_UPS: int = 4
const NOTIFIER_FRAMES: int = 60

## A tape turns this off and names the frames itself, since drawing can wake on-screen notifiers.
var automatic: bool = true

var _run: GoblinRunLog
var _meter: GoblinMeter
var _root: Window
var _census: GoblinCensus
var _every_s: float
var _draw_on_demand: bool
var _is_headless: bool = DisplayServer.get_name() == "headless"
var _possible: bool = not _is_headless
var _is_window_drawn: bool = true
var _before_drawing: Signal = RenderingServer.frame_pre_draw
var _after_drawing: Signal = RenderingServer.frame_post_draw
var _count: int = 0
var _last_t: float = -INF
var _due: float
var _flat_in_a_row: int = 0


func _init(run: GoblinRunLog, meter: GoblinMeter, options: GoblinOptions) -> void:
	_run = run
	_meter = meter
	_every_s = options.number("picture-seconds", 30.0)
	_due = _every_s
	# Reading a picture back stalls the GPU, and the next frame would pay for it.
	_possible = _possible and options.text("purpose") != "timing"
	_draw_on_demand = options.text("draw", "all") == "pictures"


func begin(root: Window, census: GoblinCensus) -> void:
	_root = root
	_census = census
	if _draw_on_demand:
		RenderingServer.render_loop_enabled = false
		if not _is_headless:
			# The engine still draws after any frame in which a mesh or a texture was freed.
			RenderingServer.frame_pre_draw.connect(_meter.pause)
			RenderingServer.frame_post_draw.connect(_meter.resume)
		# Quality that a small picture cannot show costs a software renderer seconds.
		RenderingServer.viewport_set_msaa_3d(
			root.get_viewport_rid(), RenderingServer.VIEWPORT_MSAA_DISABLED
		)
		RenderingServer.viewport_set_scaling_3d_scale(
			root.get_viewport_rid(), clampf(float(WIDTH) / root.size.x, 0.25, 1.0)
		)
		RenderingServer.directional_shadow_atlas_set_size(1024, true)


func tick() -> void:
	if _draw_on_demand or _is_headless:
		if _before_drawing.has_connections() or _after_drawing.has_connections():
			_announce_frame()
	if _is_headless:
		return
	if _draw_on_demand:
		_rest_window()
	if automatic and _every_s > 0.0 and _run.t >= _due:
		take()
	elif _census.has_screen_notifiers and _possible and _run.frame % NOTIFIER_FRAMES == 0:
		# Enemies that sleep until they are on screen only wake when a frame is drawn.
		_meter.pause()
		_draw()
		_meter.resume()


## Asks for a picture now, unless the last is younger than that.
func want(unless_within_s: float) -> void:
	if _run.t - _last_t >= unless_within_s:
		_due = _run.t


## Returns the file's name, or an empty string.
func take() -> String:
	_due = _run.t + _every_s
	if not _possible or _count >= MAX_PICTURES or _run.t == _last_t:
		return ""
	_meter.pause()
	_last_t = _run.t
	var file: String = "f%05d_t%.2f.jpg" % [_count, _run.t]
	var image: Image = _save("frames", file, QUALITY)
	var data: Dictionary = {"frame": _run.frame}
	_flat_in_a_row = _flat_in_a_row + 1 if _is_flat(image) else 0
	if _flat_in_a_row and GoblinStage.is_empty(_root):
		data.nothing_to_draw = true
	# One flat picture may be a fade; the checks need to know how long it lasted.
	if _flat_in_a_row and _flat_in_a_row <= FLAT_FOLLOW_UPS:
		_due = _run.t + 1.5
	_run.write("picture", file, [], data)
	_count += 1
	_meter.resume()
	return file


## Saves one frame of a clip. It is no picture of the run, so the checks never see it.
func film() -> void:
	if _possible:
		_save("film", "%d.jpg" % _run.frame, FILM_QUALITY)


func draw_every_frame() -> void:
	if not _draw_on_demand:
		return
	_draw_on_demand = false
	RenderingServer.render_loop_enabled = true
	if not _is_headless:
		RenderingServer.frame_pre_draw.disconnect(_meter.pause)
		RenderingServer.frame_post_draw.disconnect(_meter.resume)
	_set_window_drawn(true)
	RenderingServer.viewport_set_msaa_3d(_root.get_viewport_rid(), _root.msaa_3d as int)
	RenderingServer.viewport_set_scaling_3d_scale(_root.get_viewport_rid(), _root.scaling_3d_scale)
	RenderingServer.directional_shadow_atlas_set_size(
		ProjectSettings.get_setting(SHADOW + "size"),
		ProjectSettings.get_setting(SHADOW + "16_bits")
	)


func _save(subfolder: String, file: String, quality: float) -> Image:
	_draw()
	var image: Image = _root.get_texture().get_image()
	if image.get_width() > WIDTH:
		var height: int = maxi(1, roundi(float(image.get_height()) * WIDTH / image.get_width()))
		image.resize(WIDTH, height, Image.INTERPOLATE_TRILINEAR)
	DirAccess.make_dir_absolute(_run.folder.path_join(subfolder))
	image.save_jpg(_run.folder.path_join(subfolder).path_join(file), quality)
	return image


## A game that waits for a drawn frame, behind a loading screen say, would wait for ever.
func _announce_frame() -> void:
	var connections: Array = _before_drawing.get_connections() + _after_drawing.get_connections()
	for connection: Dictionary in connections:
		# Typed, or a coroutine that listens would be taken for one that this has called.
		var callable: Callable = connection.callable
		var listener: Object = callable.get_object()
		var is_a_scripts: bool = listener and listener != _meter and listener.get_script()
		if is_a_scripts or connection.flags & CONNECT_ONE_SHOT:
			_before_drawing.emit()
			_after_drawing.emit()
			return


## Makes the frames that the engine draws unasked cheap, unless a notifier depends on them.
func _rest_window() -> void:
	_set_window_drawn(_census.has_screen_notifiers or not _draw_on_demand)


func _set_window_drawn(is_drawn: bool) -> void:
	if is_drawn != _is_window_drawn:
		_is_window_drawn = is_drawn
		RenderingServer.viewport_set_active(_root.get_viewport_rid(), is_drawn)


func _draw() -> void:
	if _draw_on_demand:
		# Tells the launcher that a long silence is a slow renderer, not a hang.
		var marker: String = _run.folder.path_join(".drawing")
		FileAccess.open(marker, FileAccess.WRITE)
		_set_window_drawn(true)
		RenderingServer.force_draw(false)
		_rest_window()
		DirAccess.remove_absolute(marker)


static func _is_flat(image: Image) -> bool:
	image.resize(8, 8, Image.INTERPOLATE_TRILINEAR)
	var first: float = image.get_pixel(0, 0).get_luminance()
	for i: int in 64:
		if absf(image.get_pixel(i % 8, i >> 3).get_luminance() - first) > 0.02:
			return false
	return true
