extends "../variables/outlet.gd"
## What one holder held at the last answer. It passes on only what differs from that.

const GoblinWalk := preload("../variables/walk.gd")

## A walk shares its room out whatever the order of the variables, but where it stops for being
## full depends on that order. So it may overrun its room so many times.
const OVERRUN: int = 4

var _top: GoblinWalk.GoblinBranch = GoblinWalk.GoblinBranch.new()
var _told: Dictionary[String, Variant] = {}
## What a walk from nothing has not come to yet.
var _missed: Dictionary[String, Variant] = {}
var _was_full: bool = false


func read(walk: GoblinWalk, room: int) -> void:
	max_paths = room * OVERRUN
	if not _was_full:
		walk.read_holder(_top, holder.object(), self, room)
	if _was_full:
		_read_from_nothing(walk, room)


func is_full() -> bool:
	_was_full = _was_full or _paths > max_paths
	return _paths > max_paths


## Otherwise what fits into a full one would depend on when it was read before.
func _read_from_nothing(walk: GoblinWalk, room: int) -> void:
	_top = GoblinWalk.GoblinBranch.new()
	_paths = 0
	_was_full = false
	_missed = _told.duplicate()
	walk.read_holder(_top, holder.object(), self, room)
	for path: String in _missed:
		_erase(path)
	_missed.clear()


func _write(path: String, value: Variant, _is_new: bool) -> void:
	_missed.erase(path)
	if not (_told.has(path) and is_same(_told[path], value)):
		_told[path] = value
		_change.put(holder.name, path, value)


func _erase(path: String) -> void:
	_told.erase(path)
	_change.unset(holder.name, path)
