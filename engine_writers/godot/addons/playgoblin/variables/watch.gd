extends RefCounted
## Reads the names that rules need, at every frame and in every holder that answers to them.

## Something has gone from a holder, and the general record must not go on showing what lay in it.
signal shrank(holder: GoblinHolder)

const GoblinChange := preload("change.gd")
const GoblinHolder := preload("holder.gd")
const GoblinHolders := preload("holders.gd")
const GoblinNamed := preload("named.gd")
const GoblinOutlet := preload("outlet.gd")
const GoblinScreenNumbers := preload("screen_numbers.gd")
const GoblinWalk := preload("walk.gd")

var names: GoblinNamed

var _change: GoblinChange
var _walk: GoblinWalk = GoblinNamed.deep_walk()
var _outlets: Dictionary[int, GoblinWatchOutlet] = {}
var _unfound_classes: Array = []


class GoblinWatchOutlet:
	extends GoblinOutlet

	var top: GoblinWalk.GoblinBranch = GoblinWalk.GoblinBranch.new()
	var paths: Dictionary
	var has_shrunk: bool = false

	func _write(path: String, value: Variant, is_new: bool) -> void:
		holder.watched_paths[path] = true
		super(path, value, is_new)

	func _erase(path: String) -> void:
		holder.watched_paths.erase(path)
		has_shrunk = true
		super(path)


func _init(watched: Array, change: GoblinChange, screen: GoblinScreenNumbers) -> void:
	names = GoblinNamed.new(watched, screen)
	_change = change
	_change.watched = watched
	_unfound_classes = names.roots()
	# An expression can make nothing of an object but its kind, and its timers would fill the log.
	_walk.opens_objects = false


func on_came(holder: GoblinHolder) -> void:
	if not names.roots().any(holder.roots.has):
		return
	_change.announce(holder)
	var outlet: GoblinWatchOutlet = GoblinWatchOutlet.new(holder, _change)
	outlet.paths = names.paths_in(holder)
	if outlet.paths:
		_outlets[holder.id] = outlet


func on_went(holder: GoblinHolder) -> void:
	_outlets.erase(holder.id)


func read(holders: GoblinHolders) -> void:
	if _unfound_classes:
		_unfound_classes = _unfound_classes.filter(_stays_unfound.bind(holders))
	for outlet: GoblinWatchOutlet in _outlets.values():
		var values: Dictionary = names.values_in(outlet.holder, outlet.paths, _change)
		_walk.read_values(outlet.top, values, outlet, GoblinNamed.ROOM, true)
		if outlet.has_shrunk:
			outlet.has_shrunk = false
			shrank.emit(outlet.holder)


## A class's constants can be named while it has no object.
func _stays_unfound(root: String, holders: GoblinHolders) -> bool:
	var script: Script = holders.loaded_class(root)
	if script and names.lead_into_class(root, script):
		holders.add_class(script)
	return script == null and holders.is_class_name(root)
