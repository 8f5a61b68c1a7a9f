extends RefCounted
## Writes when each block of the game's code first runs, and how often the watched ones do.

const GoblinRunLog := preload("run_log.gd")
const GoblinMarks := preload("marks.gd")
const GoblinTriggers := preload("triggers.gd")

## Set in a replay, so that a crash or a hang keeps the block that it happened in.
var writes_at_once: bool = false

var _run: GoblinRunLog
var _triggers: GoblinTriggers
var _lock: Mutex = Mutex.new()
var _times: Dictionary[int, int] = {}
var _watched: Array[int] = []
var _unwritten: Array[int] = []
var _untold: Array[int] = []
## Watched block -> the last frame in which it ran, since the counts were written.
var _uncounted: Dictionary[int, int] = {}


func _init(run: GoblinRunLog, watched: String, triggers: GoblinTriggers) -> void:
	_run = run
	_triggers = triggers
	for block: String in watched.split(",", false):
		_watched.append(block.to_int())
	GoblinMarks.listen(_on_block, _watched)


func write_reached() -> void:
	if _unwritten.is_empty():
		return
	_lock.lock()
	var blocks: Array[int] = _unwritten
	_unwritten = []
	_lock.unlock()
	_untold.append_array(blocks)
	_run.write("code_reached", "", [], {"blocks": blocks})


## For the pilot: the blocks that have first run since it last asked.
func take_untold() -> Array[int]:
	var blocks: Array[int] = _untold
	_untold = []
	return blocks


## How often each block has come to be noted so far, which for a watched one is every time.
func times_of(blocks: Array) -> Array:
	_lock.lock()
	var times: Array = blocks.map(func(block: int) -> int: return _times.get(block, 0))
	_lock.unlock()
	return times


func write_counts() -> void:
	write_reached()
	_lock.lock()
	var counts: Array[Dictionary] = []
	for block: int in _uncounted:
		counts.append({"block": block, "times": _times[block], "frame": _uncounted[block]})
	_uncounted.clear()
	_lock.unlock()
	for count: Dictionary in counts:
		_run.write("code_counted", "", [], count)


func _on_block(block: int) -> void:
	_triggers.on_block(block)
	_lock.lock()
	var is_first: bool = not _times.has(block)
	_times[block] = _times.get(block, 0) + 1
	if is_first:
		_unwritten.append(block)
	if block in _watched:
		_uncounted[block] = maxi(_run.frame, 0)
	_lock.unlock()
	if is_first and writes_at_once:
		write_reached()
		_run.flush()
