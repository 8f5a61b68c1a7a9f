extends RefCounted
## Reads which variables have changed since the last answer, with nothing thinned out or put off.

const GoblinChange := preload("../variables/change.gd")
const GoblinGeneralRecord := preload("../variables/general_record.gd")
const GoblinHolder := preload("../variables/holder.gd")
const GoblinHolders := preload("../variables/holders.gd")
const GoblinWalk := preload("../variables/walk.gd")
const GoblinThreads := preload("../stand_ins/threads.gd")
const GoblinHeldValues := preload("held_values.gd")

## In microseconds.
const WALK_UNIT_WORK: float = 0.15
const HOLDER_WORK: float = 3.0
const PASSED_HOLDER_WORK: float = 0.4

## Of the last reading.
var work: float = 0.0

var _holders: GoblinHolders
var _change: GoblinChange = GoblinChange.new()
var _walk: GoblinWalk = GoblinWalk.new()
## Of the holders in the last answer, by their names.
var _held: Dictionary[String, GoblinHeldValues] = {}


func _init(holders: GoblinHolders) -> void:
	_holders = holders
	_walk.names_assets = true


## Only a holder's own kind can take its place, so one that was added elsewhere pushes out none.
func read() -> Dictionary:
	_walk.work = 0
	_walk.avoids_collections = GoblinThreads.has_any() and GoblinThreads.is_any_working()
	var earlier: Dictionary[String, GoblinHeldValues] = _held
	_held = {}
	var counts: Dictionary[int, int] = {}
	for holder: GoblinHolder in _holders.present.values():
		var number: int = 1
		if not holder.is_global:
			number += counts.get(holder.kind, 0)
			counts[holder.kind] = number
		if number == GoblinGeneralRecord.MAX_OF_A_KIND + 1 and holder.kind:
			_change.leave_out(holder.kind_root(), GoblinGeneralRecord.TOO_MANY)
		if number > GoblinGeneralRecord.MAX_OF_A_KIND or not (holder.kind and holder.is_present()):
			continue
		var held: GoblinHeldValues = earlier.get(holder.name)
		if not earlier.erase(holder.name):
			held = GoblinHeldValues.new(holder, _change)
			_change.came[holder.name] = holder.roots.slice(1)
		_held[holder.name] = held
		held.read(_walk, GoblinGeneralRecord.room_of(holder, number))
	_change.gone.assign(earlier.keys())
	work = _walk.work * WALK_UNIT_WORK + _held.size() * HOLDER_WORK
	work += _holders.present.size() * PASSED_HOLDER_WORK
	return _change.take()
