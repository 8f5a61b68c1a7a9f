extends RefCounted
## Reads the variables that nobody has asked for, within bounds, and the liveliest most often.

const GoblinChange := preload("change.gd")
const GoblinHolder := preload("holder.gd")
const GoblinScreenNumbers := preload("screen_numbers.gd")
const GoblinThinning := preload("thinning.gd")
const GoblinWalk := preload("walk.gd")
const GoblinMembers := preload("../sense/members.gd")
const GoblinThreads := preload("../stand_ins/threads.gd")

## About how many values a holder may have.
const GLOBAL_ROOM: int = 2000
## For the first of a kind. The second has half of it, the third a third, and so on.
const NODE_ROOM: int = 400
const MAX_NODES: int = 300
const MAX_OF_A_KIND: int = 12
## Once a kind has had twice that many, such as bullets, the next must wait for so long.
const FRAMES_A_NEWCOMER: int = 180
## Of the nodes of a kind, so many are read at every reading while they go on changing.
const LIVELY_OF_A_KIND: int = 2
const LIVELY_FRAMES: int = 600
## What a regular reading may spend on the other holders, which take turns.
const TURNS_WORK: int = 1000
const HOLDER_WORK: int = 15
const TEXT_WORK: int = 2
const TOO_MANY: String = "there are many of them, so only some are recorded"
const TOO_MANY_TEXTS: String = "there are many texts, so only some are recorded"
const NOT_GDSCRIPT: String = GoblinWalk.GoblinLookup.NOT_GDSCRIPT

## While the record is short of bytes, only a few nodes of the kinds that change get a place.
var is_thrifty: bool = false

var _change: GoblinChange
var _screen: GoblinScreenNumbers
var _walk: GoblinWalk = GoblinWalk.new()
## By the holder's id, as are the next two.
var _recorded: Dictionary[int, GoblinThinning] = {}
var _lively: Dictionary[int, GoblinThinning] = {}
var _turns: Array = []
## By a script's id, as are the next three: the holders that have no place yet, by their ids.
var _waiting: Dictionary[int, Dictionary] = {}
var _counts: Dictionary[int, int] = {}
var _paid_until: Dictionary[int, int] = {}
var _changing_kinds: Dictionary[int, bool] = {}


## [param number] is its place among the recorded holders of its kind, from 1.
static func room_of(holder: GoblinHolder, number: int) -> int:
	return GLOBAL_ROOM if holder.is_global else NODE_ROOM / number


func _init(change: GoblinChange, screen: GoblinScreenNumbers) -> void:
	_change = change
	_screen = screen


func on_came(holder: GoblinHolder) -> void:
	if holder.is_global:
		if holder.id == 0 or _has_state(holder):
			_admit(holder)
	elif _waiting.has(holder.kind):
		_waiting[holder.kind][holder.id] = holder
	elif holder.kind and _has_state(holder):
		_waiting[holder.kind] = {holder.id: holder}


func on_went(holder: GoblinHolder) -> void:
	if _recorded.erase(holder.id):
		_lively.erase(holder.id)
		if not holder.is_global:
			_counts[holder.kind] -= 1
	elif _waiting.has(holder.kind):
		_waiting[holder.kind].erase(holder.id)


## Reads the lively holders, and at a regular reading some of the others. Returns the work done.
func read(frame: int, is_regular: bool) -> int:
	_begin(frame, true)
	for outlet: GoblinThinning in _lively.values():
		_read(outlet, false)
	if is_regular:
		_take_turns()
		_choose_lively()
	return _walk.work


## Reads every holder that has a place, and holds nothing back. Returns the work done.
func read_all(frame: int) -> int:
	_begin(frame, false)
	for outlet: GoblinThinning in _recorded.values():
		_read(outlet, true)
	return _walk.work


func read_one(holder: GoblinHolder) -> void:
	if _recorded.has(holder.id):
		_walk.lets_collections_rest = false
		_read(_recorded[holder.id], false)


func _has_state(holder: GoblinHolder) -> bool:
	var members: GoblinMembers = GoblinMembers.of(holder.object())
	if not members.is_readable:
		_change.leave_out(holder.roots[0], NOT_GDSCRIPT)
	return members.has_state(holder.is_global, not holder.is_class_holder())


func _begin(frame: int, lets_collections_rest: bool) -> void:
	_walk.frame = frame
	_walk.work = 0
	_walk.lets_collections_rest = lets_collections_rest
	_walk.avoids_collections = GoblinThreads.has_any() and GoblinThreads.is_any_working()
	for kind: int in _waiting.keys():
		_admit_of_kind(kind)


func _admit_of_kind(kind: int) -> void:
	var waiting: Dictionary = _waiting[kind]
	while waiting:
		var oldest: GoblinHolder = _first_of(waiting)
		var paid_until: int = maxi(_walk.frame, _paid_until.get(kind, 0))
		if (
			_counts.get(kind, 0) >= _places_for(kind)
			or paid_until - _walk.frame >= 2 * MAX_OF_A_KIND * FRAMES_A_NEWCOMER
		):
			_change.leave_out(oldest.kind_root(), TOO_MANY)
			return
		_paid_until[kind] = paid_until + FRAMES_A_NEWCOMER
		_counts[kind] = _counts.get(kind, 0) + 1
		waiting.erase(oldest.id)
		_admit(oldest)
	_waiting.erase(kind)


func _places_for(kind: int) -> int:
	if not is_thrifty and _recorded.size() < MAX_NODES:
		return MAX_OF_A_KIND
	var is_new: bool = not _counts.has(kind)
	return LIVELY_OF_A_KIND if is_new or _changing_kinds.has(kind) else 0


## Without a list of all the keys, which may be thousands.
static func _first_of(holders: Dictionary) -> GoblinHolder:
	for id: int in holders:
		return holders[id]
	return null


func _admit(holder: GoblinHolder) -> void:
	var outlet: GoblinThinning = GoblinThinning.new(holder, _change)
	outlet.max_paths = room_of(holder, _counts.get(holder.kind, 0))
	_recorded[holder.id] = outlet
	_lively[holder.id] = outlet


func _take_turns() -> void:
	if _turns.is_empty():
		_turns = _recorded.keys()
	var stop_at: int = _walk.work + TURNS_WORK
	while _turns and _walk.work < stop_at:
		var id: int = _turns.pop_back()
		if _recorded.has(id) and not _lively.has(id):
			_read(_recorded[id], false)


func _choose_lively() -> void:
	_lively.clear()
	var counts: Dictionary[int, int] = {}
	for outlet: GoblinThinning in _recorded.values():
		var holder: GoblinHolder = outlet.holder
		if holder.is_global:
			_lively[holder.id] = outlet
		elif _walk.frame - outlet.changed_at < LIVELY_FRAMES:
			counts[holder.kind] = counts.get(holder.kind, 0) + 1
			if counts[holder.kind] <= LIVELY_OF_A_KIND:
				_lively[holder.id] = outlet
	_walk.work += 2 * _recorded.size()


func _read(outlet: GoblinThinning, releases_all: bool) -> void:
	var holder: GoblinHolder = outlet.holder
	var changes_before: int = _walk.changes
	var is_first: bool = outlet.top.keys.is_empty()
	outlet.frame = _walk.frame
	_walk.work += HOLDER_WORK
	if not holder.is_announced:
		_change.announce(holder)
	if holder.id == 0:
		_walk.read_values(outlet.top, _screen.read(), outlet, GLOBAL_ROOM, false)
		_walk.work += TEXT_WORK * _screen.looked_at
		if not _screen.is_whole:
			outlet.leave_out("", TOO_MANY_TEXTS)
	elif is_instance_id_valid(holder.id):
		_walk.read_holder(outlet.top, instance_from_id(holder.id), outlet, outlet.max_paths)
	if _walk.changes > changes_before and not is_first:
		outlet.changed_at = _walk.frame
		_changing_kinds[holder.kind] = true
	if outlet.held_back:
		outlet.release(releases_all)
