extends RefCounted
## Some names, such as Global.player.health, parsed once and looked up in their holders.

const GoblinChange := preload("change.gd")
const GoblinHolder := preload("holder.gd")
const GoblinLookup := preload("lookup.gd")
const GoblinScreenNumbers := preload("screen_numbers.gd")
const GoblinSpelling := preload("spelling.gd")
const GoblinWalk := preload("walk.gd")
const GoblinMembers := preload("../sense/members.gd")

## About how many values may lie within the names of one holder.
const ROOM: int = 400000
const MAX_ENTRIES: int = 10000
const MAX_DEPTH: int = 12

## By root, and then by path, the path's keys. A bare root has the empty path.
var _keys: Dictionary[String, Dictionary] = {}
var _screen: GoblinScreenNumbers
var _lookup: GoblinLookup = GoblinLookup.new()


static func deep_walk() -> GoblinWalk:
	var walk: GoblinWalk = GoblinWalk.new()
	walk.max_depth = MAX_DEPTH
	walk.max_entries = MAX_ENTRIES
	walk.lists_whole_objects = false
	walk.marks_dictionaries = true
	return walk


func _init(names: Array, screen: GoblinScreenNumbers) -> void:
	_screen = screen
	for name: String in names:
		var root: String = name.get_slice(".", 0).get_slice("[", 0)
		var path: String = name.trim_prefix(root).trim_prefix(".")
		_keys.get_or_add(root, {})[path] = GoblinSpelling.keys_of(path)


func roots() -> Array:
	return _keys.keys()


func is_named_bare(holder: GoblinHolder) -> bool:
	return holder.roots.any(func(root: String) -> bool: return _keys.get(root, {}).has(""))


## By each path that is named in the holder, its keys.
func paths_in(holder: GoblinHolder) -> Dictionary:
	var paths: Dictionary = {}
	for root: String in holder.roots:
		paths.merge(_keys.get(root, {}))
	paths.erase("")
	return paths


## Whether one of the names is of a constant or a static variable of the class.
func lead_into_class(root: String, script: Script) -> bool:
	var members: GoblinMembers = GoblinMembers.of(script)
	for keys: Array in _keys[root].values():
		if keys and keys[0] is String and members.is_of_class(keys[0]):
			return true
	return false


## By path. The change is told of each name that can never be read.
func values_in(holder: GoblinHolder, paths: Dictionary, change: GoblinChange) -> Dictionary:
	var values: Dictionary = {}
	var start: Variant = holder.object() if holder.id else _screen.read()
	for path: String in paths:
		values[path] = _lookup.follow(start, paths[path])
		if _lookup.refusal:
			for root: String in holder.roots:
				if _keys.get(root, {}).has(path):
					change.leave_out(GoblinSpelling.joined(root, path), _lookup.refusal)
	return values
