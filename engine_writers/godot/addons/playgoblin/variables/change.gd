extends RefCounted
## Gathers the data of one variables_changed event.

const GoblinHolder := preload("holder.gd")

var gone: Array[String] = []
var came: Dictionary[String, Array] = {}
var watched: Array = []

var _unset: Dictionary[String, Dictionary] = {}
var _values: Dictionary[String, Dictionary] = {}
var _left_out: Dictionary[String, String] = {}
var _said_left_out: Dictionary[String, bool] = {}


func announce(holder: GoblinHolder) -> void:
	if not holder.is_announced:
		holder.is_announced = true
		came[holder.name] = holder.roots.slice(1)


func dismiss(holder: GoblinHolder) -> void:
	if holder.is_announced and not came.erase(holder.name):
		gone.append(holder.name)


func put(holder: String, path: String, value: Variant) -> void:
	if not _values.has(holder):
		_values[holder] = {}
	_values[holder][path] = value
	if _unset.has(holder):
		_unset[holder].erase(path)


func unset(holder: String, path: String) -> void:
	_unset.get_or_add(holder, {})[path] = true
	if _values.has(holder):
		_values[holder].erase(path)


## Each name is told of once.
func leave_out(name: String, cause: String) -> void:
	if not _said_left_out.has(name):
		_said_left_out[name] = true
		_left_out[name] = cause


func is_empty() -> bool:
	return not (_values or _unset or gone or came or watched or _left_out)


## Gives the event's data, and begins the next event.
func take(frame: int) -> Dictionary:
	var unset_paths: Dictionary = {}
	for holder: String in _unset:
		if _unset[holder]:
			unset_paths[holder] = _unset[holder].keys()
	var fields: Dictionary = {
		"gone": gone,
		"came": came,
		"unset": unset_paths,
		"set": _values,
		"watched": watched,
		"left_out": _left_out
	}
	var data: Dictionary = {"frame": frame}
	for field: String in fields:
		if fields[field]:
			data[field] = fields[field]
	gone = []
	came = {}
	watched = []
	_unset = {}
	_values = {}
	_left_out = {}
	return data
