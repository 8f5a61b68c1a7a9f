extends RefCounted
## Answers one variables request. It looks at everything anew, and leaves the record as it was.

const GoblinChange := preload("change.gd")
const GoblinGeneralRecord := preload("general_record.gd")
const GoblinHolder := preload("holder.gd")
const GoblinHolders := preload("holders.gd")
const GoblinNamed := preload("named.gd")
const GoblinOutlet := preload("outlet.gd")
const GoblinReading := preload("reading.gd")
const GoblinScreenNumbers := preload("screen_numbers.gd")
const GoblinWalk := preload("walk.gd")

## A bare root announces all its holders, and shows the variables of so many.
const MAX_SHOWN_HOLDERS: int = 100
const NOT_LOADED: String = "the game has not loaded this class yet"

var change: GoblinChange = GoblinChange.new()
## Of the holders that were read whole, by their ids.
var readings: Dictionary[int, GoblinReading] = {}

var _holders: GoblinHolders
var _screen: GoblinScreenNumbers
var _earlier: Dictionary[int, GoblinReading] = {}


func _init(holders: GoblinHolders, screen: GoblinScreenNumbers) -> void:
	_holders = holders
	_screen = screen


## Reads as many holders as the general record would. It takes over the readings that still hold.
func read_all(earlier: Dictionary[int, GoblinReading]) -> void:
	_earlier = earlier
	var counts: Dictionary[int, int] = {}
	var crowded_kinds: Dictionary[int, bool] = {}
	var nodes: int = 0
	for holder: GoblinHolder in _holders.present.values() + [_holders.screen]:
		var count: int = counts.get(holder.kind, 0)
		var is_full: bool = nodes >= GoblinGeneralRecord.MAX_NODES
		var places: int = 1 if is_full else GoblinGeneralRecord.MAX_OF_A_KIND
		if holder.is_global:
			_read_whole(holder, 1)
		elif count >= places:
			if not crowded_kinds.has(holder.kind):
				crowded_kinds[holder.kind] = true
				change.leave_out(holder.kind_root(), GoblinGeneralRecord.TOO_MANY)
		elif holder.kind:
			counts[holder.kind] = count + 1
			nodes += 1
			_read_whole(holder, count + 1)


func read_named(names: Array) -> void:
	var named: GoblinNamed = GoblinNamed.new(names, _screen)
	var done: Dictionary[String, bool] = {}
	for root: String in named.roots():
		var shown: int = 0
		for holder: GoblinHolder in _answering(root, named):
			if done.has(holder.name):
				continue
			done[holder.name] = true
			change.came[holder.name] = holder.roots.slice(1)
			if named.is_named_bare(holder):
				shown += 1
				if shown <= MAX_SHOWN_HOLDERS:
					_read_whole(holder, 1)
				else:
					change.leave_out(root, GoblinGeneralRecord.TOO_MANY)
			_read_paths(holder, named)


## The class itself answers only where it has no object, so that a constant is given once.
func _answering(root: String, named: GoblinNamed) -> Array:
	var found: Array = _holders.answering(root)
	var objects: Array = found.filter(
		func(holder: GoblinHolder) -> bool: return not holder.is_class_holder()
	)
	if objects or found:
		return objects if objects else found
	var script: Script = _holders.loaded_class(root)
	if script == null and _holders.is_class_name(root):
		change.leave_out(root, NOT_LOADED)
	return [_holders.class_holder(script)] if script and named.lead_into_class(root, script) else []


func _read_whole(holder: GoblinHolder, number: int) -> void:
	var room: int = GoblinGeneralRecord.room_of(holder, number)
	change.came[holder.name] = holder.roots.slice(1)
	if holder.id == 0:
		var outlet: GoblinOutlet = GoblinOutlet.new(holder, change)
		outlet.max_paths = room
		GoblinWalk.new().read_values(
			GoblinWalk.GoblinBranch.new(), _screen.read(), outlet, room, false
		)
	elif holder.kind and holder.is_present():
		var reading: GoblinReading = _earlier.get(holder.id)
		if reading == null or not reading.still_holds(holder, room):
			reading = GoblinReading.new(holder, room)
		readings[holder.id] = reading
		change.add_values_of(reading.change)


func _read_paths(holder: GoblinHolder, named: GoblinNamed) -> void:
	var paths: Dictionary = named.paths_in(holder)
	if paths:
		var values: Dictionary = named.values_in(holder, paths, change)
		var outlet: GoblinOutlet = GoblinOutlet.new(holder, change)
		var walk: GoblinWalk = GoblinNamed.deep_walk()
		walk.opens_named_nodes = true
		walk.read_values(GoblinWalk.GoblinBranch.new(), values, outlet, GoblinNamed.ROOM, true)
