extends "outlet.gd"
## The general record's outlet. It holds back the values of a variable that changes all the time.

const GoblinWalk := preload("walk.gd")

const MAX_LETTERS: int = 200
## A variable is written at each change for so many in a row. After that it must wait.
const FREE_CHANGES: int = 12
const FRAMES_A_CHANGE: int = 45
## Timers and positions are fractions, and say little by each change.
const FRAMES_A_FRACTION: int = 240
const NEVER: int = -(1 << 30)
const THINNED: String = "it changes all the time, so only some of its values are recorded"

var top: GoblinWalk.GoblinBranch = GoblinWalk.GoblinBranch.new()
var frame: int = 0
## The last frame in which a reading found a change.
var changed_at: int = NEVER
## By path, the values that wait to be written.
var held_back: Dictionary[String, Variant] = {}

## By path, the frame by which all that was written of it is paid for.
var _paid_until: Dictionary[String, int] = {}


func _init(its_holder: GoblinHolder, change: GoblinChange) -> void:
	super(its_holder, change)
	max_letters = MAX_LETTERS


## Writes the values that have waited long enough, or all of them.
func release(all: bool) -> void:
	for path: String in held_back.keys():
		if all or _may_write(path, held_back[path]):
			if not holder.watched_paths.has(path):
				_change.put(holder.name, path, held_back[path])
			held_back.erase(path)


func _write(path: String, value: Variant, is_new: bool) -> void:
	if holder.watched_paths.has(path):
		return
	if is_new or _may_write(path, value):
		held_back.erase(path)
		_change.put(holder.name, path, value)
		return
	if not held_back.has(path):
		leave_out(path, THINNED)
	held_back[path] = value


func _erase(path: String) -> void:
	held_back.erase(path)
	_paid_until.erase(path)
	if not holder.watched_paths.has(path):
		_change.unset(holder.name, path)


func _may_write(path: String, value: Variant) -> bool:
	var is_fraction: bool = value is float and value != floorf(value)
	var price: int = FRAMES_A_FRACTION if is_fraction else FRAMES_A_CHANGE
	var paid_until: int = maxi(frame, _paid_until.get(path, 0))
	if paid_until - frame >= FREE_CHANGES * price:
		return false
	_paid_until[path] = paid_until + price
	return true
