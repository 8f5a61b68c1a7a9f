extends RefCounted
## Times each frame, and in a timed run its scripts and its physics too.

const GoblinRunLog := preload("run_log.gd")
const GoblinCosts := preload("frame_costs.gd")
const GoblinWaits := preload("../stand_ins/waits.gd")

const BYTES_PER_MB: float = 1048576.0
const COUNTERS: Dictionary[String, Performance.Monitor] = {
	"draw_calls": Performance.RENDER_TOTAL_DRAW_CALLS_IN_FRAME,
	"objects": Performance.OBJECT_COUNT,
	"nodes": Performance.OBJECT_NODE_COUNT,
	"orphan_nodes": Performance.OBJECT_ORPHAN_NODE_COUNT,
	"memory_mb": Performance.MEMORY_STATIC,
	"video_memory_mb": Performance.RENDER_VIDEO_MEM_USED,
}

## Only in a run that is timed, since reading them costs a little each frame.
var costs: GoblinCosts

var _run: GoblinRunLog
var _frame_began_us: int = 0
var _paused_us: int = 0
var _pauses: int = 0
var _batch_ends: float = 1.0
## What the variables' record holds, which the game is not to be blamed for, by counter.
var _bots_share: Dictionary[String, float] = {"objects": 0.0, "memory_mb": 0.0}
var _bots_work_began_us: int = 0
var _ms: PackedFloat64Array = []


func _init(run: GoblinRunLog) -> void:
	_run = run


func begin_physics() -> void:
	if costs:
		costs.time_scripts(true)


func begin_update() -> void:
	if costs:
		costs.time_scripts(false)


## Leaves time out of this frame that the game would not have taken without the bot.
func leave_out(usec: int) -> void:
	if _frame_began_us:
		_frame_began_us += usec


## Closes the frame before, and returns its length in seconds.
func begin_frame() -> float:
	var now: int = Time.get_ticks_usec()
	var length_us: int = maxi(0, now - _frame_began_us) if _frame_began_us else 0
	if _frame_began_us:
		_ms.append(roundi(length_us / 10.0) / 100.0)
		if costs:
			costs.close_frame()
	_frame_began_us = now
	if _run.t >= _batch_ends:
		_batch_ends = floorf(_run.t) + 1.0
		write_batch()
	return length_us / 1000000.0


## Leaves the bot's own time, until [method resume], out of this frame. Pauses may nest.
func pause() -> void:
	if _pauses == 0:
		_paused_us = Time.get_ticks_usec()
		GoblinWaits.set_game_running(false)
	_pauses += 1


func resume() -> void:
	_pauses -= 1
	if _pauses == 0:
		leave_out(Time.get_ticks_usec() - _paused_us)
		GoblinWaits.set_game_running(true)


## Leaves the time, objects and memory from here to [method end_bots_work] out of the figures.
func begin_bots_work() -> void:
	_bots_work_began_us = Time.get_ticks_usec()
	_bots_share.objects -= Performance.get_monitor(Performance.OBJECT_COUNT)
	_bots_share.memory_mb -= OS.get_static_memory_usage()


func end_bots_work() -> void:
	_bots_share.objects += Performance.get_monitor(Performance.OBJECT_COUNT)
	_bots_share.memory_mb += OS.get_static_memory_usage()
	leave_out(Time.get_ticks_usec() - _bots_work_began_us)


func write_batch() -> void:
	if _ms.is_empty():
		return
	var counters: Dictionary = {}
	for counter: String in COUNTERS:
		var value: float = (
			Performance.get_monitor(COUNTERS[counter]) - _bots_share.get(counter, 0.0)
		)
		# Zero is what a release build or a headless game says when it does not know.
		if value > 0.0 and (counter != "draw_calls" or RenderingServer.render_loop_enabled):
			counters[counter] = (
				snappedf(value / BYTES_PER_MB, 0.01) if counter.ends_with("_mb") else value
			)
	var data: Dictionary = {"ms": _ms, "counters": counters}
	if costs:
		data.merge(costs.take_batch())
	_run.write("frames", "", [], data)
	_ms.clear()
