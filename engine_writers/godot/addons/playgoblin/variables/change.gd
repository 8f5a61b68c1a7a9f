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


## The other change is of holders that this one has no values of yet.
func add_values_of(other: RefCounted) -> void:
	_values.merge(other._values)
	for name: String in other._left_out:
		leave_out(name, other._left_out[name])


func is_empty() -> bool:
	return not (_values or _unset or gone or came or watched or _left_out)


## Splits an event's fields, or any part of them, so that the two halves in turn say the same.
static func halves_of(whole: Variant) -> Array:
	var middle: int = whole.size() / 2
	if whole is Array:
		return [whole.slice(0, middle), whole.slice(middle)]
	var keys: Array = whole.keys()
	if keys.size() == 1:
		var halves: Array = halves_of(whole[keys[0]])
		return [{keys[0]: halves[0]}, {keys[0]: halves[1]}]
	var parts: Array = [{}, {}]
	for index: int in keys.size():
		parts[0 if index < middle else 1][keys[index]] = whole[keys[index]]
	return parts


## Gives the event's fields, in the order in which they apply, and begins the next event.
func take() -> Dictionary:
	var unset_paths: Dictionary = {}
	for holder: String in _unset:
		if _unset[holder]:
			unset_paths[holder] = _unset[holder].keys()
	var fields: Dictionary = {
		"watched": watched,
		"gone": gone,
		"came": came,
		"unset": unset_paths,
		"set": _values,
		"left_out": _left_out
	}
	var data: Dictionary = {}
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
