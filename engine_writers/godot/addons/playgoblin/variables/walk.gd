extends RefCounted
## Walks a holder's values, and passes on those that differ from the last walk.
##
## It remembers only numbers, texts and vectors, so it keeps nothing of the game's alive. It never
## hashes or compares a whole collection, which would not end on one that holds itself.

const GoblinMembers := preload("../sense/members.gd")
const GoblinSpelling := preload("spelling.gd")
const GoblinLookup := preload("lookup.gd")
const GoblinOutlet := preload("outlet.gd")

const NOTHING: RID = GoblinLookup.NOTHING
## Work is counted, and not timed, so that it is the same in every play. A unit is about 0.15 µs.
const GLANCE_WORK: int = 2
const BRANCH_WORK: int = 15
const CHANGE_WORK: int = 25
const GETTER_WORK: int = 30
## An object in a variable gets half of its parent's room, however many tables lie beside it.
const OBJECT_SHARES: int = 2
## A collection in a variable shares its parent's room with the others there.
const MIN_COLLECTION_SHARES: int = 4
## The collections of one object rest while nothing in them changes, and together take about this.
const WORK_A_RESTING_FRAME: int = 12
const MAX_REST_FRAMES: int = 900
const TOO_BIG: String = "it is too big or lies too deep, so some of what it holds is not recorded"
const ODD_KEYS: String = "what lies under keys that are objects, or their ids, is not recorded"
const THREADS: String = "it is not read while one of the game's threads is at work"

var work: int = 0
var changes: int = 0
var frame: int = 0
var max_depth: int = 6
var max_entries: int = 64
## Otherwise an object is given by its kind alone.
var opens_objects: bool = true
## Whether a node that a name leads to is opened. Any other node is a holder by itself.
var opens_named_nodes: bool = false
## Whether a collection whose objects have no room is given by its size alone, without their kinds.
var lists_whole_objects: bool = true
## Whether it says which collections are dictionaries. Keys 0, 1, 2 look like an array.
var marks_dictionaries: bool = false
## Whether an asset is given by its file, and not by its kind.
var names_assets: bool = false
var lets_collections_rest: bool = false
## Another thread may be changing them.
var avoids_collections: bool = false

var _outlet: GoblinOutlet
var _lookup: GoblinLookup = GoblinLookup.new()
## What the walk is within, so that it does not go round a cycle.
var _way: Array = []
var _outermost_collection: GoblinBranch


## What the last walk found in one object, array or dictionary.
class GoblinBranch:
	var path: String
	## The type of the value, which says where its summary is written.
	var type: int
	## An object's kind, or a collection's size.
	var summary: Variant = NOTHING
	## A collection's size, once it has been read.
	var size: int = -1
	## The id of an object that is never opened, such as a node.
	var closed_id: int = 0
	var keys: Array = []
	var paths: Array = []
	## With nothing in the place of each branch.
	var values: Array = []
	## By their places in [member keys].
	var branches: Dictionary[int, GoblinBranch] = {}
	var rests_until: int = 0

	func _init(its_path: String = "", its_type: int = TYPE_NIL) -> void:
		path = its_path
		type = its_type


## Reads an object's variables, or a class's static ones. [param room] is about how many it records.
func read_holder(top: GoblinBranch, object: Object, outlet: GoblinOutlet, room: int) -> void:
	_outlet = outlet
	_way = [object]
	_read_variables(top, object, room, outlet.holder.is_global)
	_way = []


## Reads values that have been looked up. With [param are_spelled], the keys are whole paths.
func read_values(
	top: GoblinBranch, values: Dictionary, outlet: GoblinOutlet, room: int, are_spelled: bool
) -> void:
	_outlet = outlet
	_way = [null]
	if values.keys() != top.keys:
		_rekey(top, values.keys(), are_spelled)
	_compare(top, values.values(), room)


func _read_variables(branch: GoblinBranch, object: Object, room: int, with_statics: bool) -> void:
	var members: GoblinMembers = GoblinMembers.of(object)
	var names: Array = []
	var values: Array = []
	if members.is_readable and object is not Script:
		names = members.recorded
		values = members.values_of(object, names)
		if members.computed:
			names = names + members.computed
			work += GETTER_WORK * members.computed.size()
			for variable: StringName in members.computed:
				values.append(_lookup.compute(object, variable, members.getters[variable]))
	if with_statics and members.is_readable and members.statics:
		names = names + members.statics
		var script: Script = object if object is Script else object.get_script()
		values += members.statics.map(Callable(script, &"get"))
	if names != branch.keys:
		_rekey(branch, names, false)
	_compare(branch, values, room)


## Takes [param values] for its own. One native comparison settles all that are not branches.
func _compare(branch: GoblinBranch, values: Array, room: int) -> void:
	work += BRANCH_WORK + values.size() + GLANCE_WORK * branch.branches.size()
	for index: int in branch.branches.keys():
		var inner: GoblinBranch = branch.branches[index]
		var value: Variant = values[index]
		var type: int = typeof(value)
		if type != inner.type:
			_forget(inner)
			branch.branches.erase(index)
			continue
		values[index] = NOTHING
		# Most branches are references to nodes, or collections at rest, so no call is spent on those.
		if type == TYPE_OBJECT:
			if not is_instance_valid(value) or value.get_instance_id() != inner.closed_id:
				_read_object(inner, value, room, branch)
		elif type >= TYPE_DICTIONARY:
			var is_due: bool = frame >= inner.rests_until or not lets_collections_rest
			if value.size() != inner.size or (is_due and inner.size > 0):
				_read_collection(inner, value, room, branch)
	if values != branch.values:
		_find_changes(branch, values, room)


func _find_changes(branch: GoblinBranch, values: Array, room: int) -> void:
	work += values.size()
	var added: Dictionary[int, Variant] = {}
	for index: int in values.size():
		var value: Variant = values[index]
		var old: Variant = branch.values[index]
		if is_same(value, old):
			continue
		if typeof(value) != typeof(old):
			_unset(branch.paths[index], old)
			old = NOTHING
		if typeof(value) <= TYPE_RID:
			_put(branch.paths[index], value, old)
		else:
			branch.branches[index] = GoblinBranch.new(branch.paths[index], typeof(value))
			added[index] = value
			values[index] = NOTHING
	branch.values = values
	for index: int in added:
		var inner: GoblinBranch = branch.branches[index]
		if inner.type == TYPE_OBJECT:
			_read_object(inner, added[index], room, branch)
		elif inner.type >= TYPE_DICTIONARY:
			_read_collection(inner, added[index], room, branch)


func _read_object(
	branch: GoblinBranch, value: Variant, parents_room: int, parent: GoblinBranch
) -> void:
	work += BRANCH_WORK
	if not is_instance_valid(value):
		branch.closed_id = 0
		_summarize(branch, null)
		_close(branch)
		return
	var object: Object = value
	var file: String = GoblinSpelling.file_of_asset(object) if names_assets else ""
	_summarize(branch, file if file else GoblinSpelling.kind_of(object))
	var is_closed: bool = object.get_script() == null or not opens_objects
	if object is Node and not (opens_named_nodes and _way.size() == 1):
		is_closed = true
	branch.closed_id = object.get_instance_id() if is_closed else 0
	var room: int = parents_room / (parent.size if parent.size > 0 else OBJECT_SHARES)
	if not is_closed and _may_enter(branch, object, GoblinMembers.of(object).recorded.size(), room):
		_way.append(object)
		_read_variables(branch, object, room, false)
		_way.pop_back()
	else:
		_close(branch)


func _read_collection(
	branch: GoblinBranch, collection: Variant, parents_room: int, parent: GoblinBranch
) -> void:
	if avoids_collections:
		_leave_out(branch, THREADS)
		return
	var work_before: int = work
	var changes_before: int = changes
	work += BRANCH_WORK
	if marks_dictionaries and branch.type == TYPE_DICTIONARY and branch.size < 0:
		_put(GoblinSpelling.joined(branch.path, GoblinSpelling.IS_DICTIONARY), true, NOTHING)
	branch.size = collection.size()
	_summarize(branch, branch.size)
	var neighbours: int = parent.branches.size()
	var shares: int = parent.size if parent.size > 0 else maxi(neighbours, MIN_COLLECTION_SHARES)
	if _outermost_collection == null:
		_outermost_collection = branch
	var rest: int = 0
	if not _read_entries(branch, collection, parents_room / shares):
		_close(branch)
		rest = MAX_REST_FRAMES
	elif changes == changes_before and _outermost_collection == branch:
		rest = mini((work - work_before) * neighbours / WORK_A_RESTING_FRAME, MAX_REST_FRAMES)
	branch.rests_until = frame + rest
	if _outermost_collection == branch:
		_outermost_collection = null


## Returns whether they are recorded.
func _read_entries(branch: GoblinBranch, collection: Variant, room: int) -> bool:
	if not _may_enter(branch, collection, collection.size(), mini(room, max_entries)):
		return false
	# A copy with no type, since a branch's place in it is given to nothing.
	var values: Array = []
	values.append_array(collection.values() if collection is Dictionary else Array(collection))
	if lists_whole_objects and values and values.size() * _size_of(values[0]) > room:
		_leave_out(branch, TOO_BIG)
		return false
	if not _match_keys(branch, collection):
		return false
	_way.append(collection)
	_compare(branch, values, room)
	_way.pop_back()
	return true


static func _size_of(entry: Variant) -> int:
	if is_instance_valid(entry) and entry is not Node and entry.get_script():
		return GoblinMembers.of(entry).recorded.size()
	return 1


## A table is named once, and not for each of its entries.
func _leave_out(branch: GoblinBranch, cause: String) -> void:
	_outlet.leave_out((_outermost_collection if _outermost_collection else branch).path, cause)


func _may_enter(branch: GoblinBranch, value: Variant, size: int, room: int) -> bool:
	if size > room or _way.size() >= max_depth or _outlet.is_full():
		_leave_out(branch, TOO_BIG)
		return false
	for outer: Variant in _way:
		if is_same(outer, value):
			return false
	return true


## Gives the branch a collection's keys. Returns whether they can be spelled.
func _match_keys(branch: GoblinBranch, collection: Variant) -> bool:
	if collection is not Dictionary:
		if collection.size() != branch.keys.size():
			_rekey(branch, range(collection.size()), false)
	elif collection.keys() != branch.keys:
		if collection.keys().any(_is_odd_key):
			_leave_out(branch, ODD_KEYS)
			return false
		_rekey(branch, collection.keys(), false)
	return true


static func _is_odd_key(key: Variant) -> bool:
	if typeof(key) == TYPE_INT:
		return GoblinSpelling.is_instance_id(key)
	return typeof(key) >= TYPE_RID


## Keeps what it knows under the keys that stay, and unsets the rest.
func _rekey(branch: GoblinBranch, keys: Array, are_spelled: bool) -> void:
	work += CHANGE_WORK + BRANCH_WORK * keys.size()
	var old_places: Dictionary = {}
	for index: int in branch.keys.size():
		old_places[branch.keys[index]] = index
	var paths: Array = []
	var values: Array = []
	var branches: Dictionary[int, GoblinBranch] = {}
	for key: Variant in keys:
		var old: int = old_places.get(key, -1)
		if old < 0:
			paths.append(key if are_spelled else GoblinSpelling.within(branch.path, key))
			values.append(NOTHING)
			continue
		old_places.erase(key)
		if branch.branches.has(old):
			branches[paths.size()] = branch.branches[old]
		paths.append(branch.paths[old])
		values.append(branch.values[old])
	for old: int in old_places.values():
		_unset(branch.paths[old], branch.values[old])
		if branch.branches.has(old):
			_forget(branch.branches[old])
	branch.keys = keys
	branch.paths = paths
	branch.values = values
	branch.branches = branches


func _close(branch: GoblinBranch) -> void:
	if branch.keys:
		_rekey(branch, [], false)


func _forget(branch: GoblinBranch) -> void:
	_close(branch)
	_unset(_path_of_summary(branch), branch.summary)
	if marks_dictionaries and branch.type == TYPE_DICTIONARY and branch.size >= 0:
		_unset(GoblinSpelling.joined(branch.path, GoblinSpelling.IS_DICTIONARY), true)


func _summarize(branch: GoblinBranch, summary: Variant) -> void:
	if not is_same(summary, branch.summary):
		_put(_path_of_summary(branch), summary, branch.summary)
		branch.summary = summary


static func _path_of_summary(branch: GoblinBranch) -> String:
	if branch.type >= TYPE_DICTIONARY:
		return GoblinSpelling.joined(branch.path, GoblinSpelling.SIZE)
	return branch.path


func _put(path: String, value: Variant, old: Variant) -> void:
	var type: int = typeof(value)
	var is_new: bool = typeof(old) == TYPE_RID
	if GoblinSpelling.FIELDS.has(type):
		for field: String in GoblinSpelling.FIELDS[type]:
			if is_new or value[field] != old[field]:
				_put(path + "." + field, value[field], old if is_new else old[field])
	elif type != TYPE_RID:
		work += CHANGE_WORK
		changes += 1
		_outlet.put(path, GoblinSpelling.scalar(value), is_new)


func _unset(path: String, old: Variant) -> void:
	var type: int = typeof(old)
	if GoblinSpelling.FIELDS.has(type):
		for field: String in GoblinSpelling.FIELDS[type]:
			_unset(path + "." + field, old[field])
	elif type != TYPE_RID:
		work += CHANGE_WORK
		changes += 1
		_outlet.unset(path)
