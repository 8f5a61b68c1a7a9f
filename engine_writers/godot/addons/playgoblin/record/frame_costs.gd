extends RefCounted
## What scripts and drawing cost in each frame, and the work that could explain a hitch.

const GoblinRunLog := preload("run_log.gd")

const MANY_NODES: int = 20
const MANY_RESOURCES: int = 2
const COMPILATIONS: Array[Performance.Monitor] = [
	Performance.PIPELINE_COMPILATIONS_CANVAS,
	Performance.PIPELINE_COMPILATIONS_MESH,
	Performance.PIPELINE_COMPILATIONS_SURFACE,
	Performance.PIPELINE_COMPILATIONS_DRAW,
	Performance.PIPELINE_COMPILATIONS_SPECIALIZATION,
]

var _run: GoblinRunLog
var _tree: SceneTree
var _viewport: RID
var _batch: Dictionary[String, Array] = {
	"update_ms": [], "physics_ms": [], "render_ms": [], "gpu_ms": [], "draw_calls": []
}
var _scripts_us: Dictionary[String, int] = {"update_ms": 0, "physics_ms": 0}
var _spawned: int = 0
var _first_spawned: String = ""
var _resources: int = 0
var _compiled: int = 0


func _init(run: GoblinRunLog, tree: SceneTree) -> void:
	_run = run
	_tree = tree
	_viewport = tree.root.get_viewport_rid()
	RenderingServer.viewport_set_measure_render_time(_viewport, true)
	tree.node_added.connect(_on_node_added)


## Called before the nodes' update or physics step. A timer of no length fires just after them.
func time_scripts(is_physics: bool) -> void:
	var series: String = "physics_ms" if is_physics else "update_ms"
	var timer: SceneTreeTimer = _tree.create_timer(0.0, true, is_physics, true)
	timer.timeout.connect(_on_scripts_done.bind(series, Time.get_ticks_usec()))


func close_frame() -> void:
	for series: String in _scripts_us:
		_batch[series].append(roundi(_scripts_us[series] / 10.0) / 100.0)
		_scripts_us[series] = 0
	var render_ms: float = (
		RenderingServer.viewport_get_measured_render_time_cpu(_viewport)
		+ RenderingServer.get_frame_setup_time_cpu()
	)
	_batch.render_ms.append(snappedf(render_ms, 0.01))
	var gpu_ms: float = RenderingServer.viewport_get_measured_render_time_gpu(_viewport)
	# A timer query that has wrapped round reads as hours.
	_batch.gpu_ms.append(snappedf(gpu_ms, 0.01) if gpu_ms < 60000.0 else 0.0)
	_batch.draw_calls.append(
		int(Performance.get_monitor(Performance.RENDER_TOTAL_DRAW_CALLS_IN_FRAME))
	)
	_write_work()


## Without the series that read zero throughout, which means unknown.
func take_batch() -> Dictionary:
	var known: Dictionary = {}
	for series: String in _batch:
		if _batch[series].max() or series in _scripts_us:
			known[series] = _batch[series]
		_batch[series] = []
	return known


func _write_work() -> void:
	var resources: int = int(Performance.get_monitor(Performance.OBJECT_RESOURCE_COUNT))
	var compiled: int = 0
	for monitor: Performance.Monitor in COMPILATIONS:
		compiled += int(Performance.get_monitor(monitor))
	var work: Dictionary = {
		"frame": _run.frame,
		"spawned": _spawned,
		"loaded": maxi(0, resources - _resources),
		"compiled": maxi(0, compiled - _compiled)
	}
	if work.spawned >= MANY_NODES or work.loaded >= MANY_RESOURCES or work.compiled:
		_run.write("frame_work", _first_spawned, _run.player_pos, work)
	_spawned = 0
	_first_spawned = ""
	_resources = resources
	_compiled = compiled


func _on_scripts_done(series: String, began_us: int) -> void:
	_scripts_us[series] += Time.get_ticks_usec() - began_us


func _on_node_added(node: Node) -> void:
	if _spawned == 0:
		_first_spawned = node.scene_file_path if node.scene_file_path else String(node.name)
	_spawned += 1
