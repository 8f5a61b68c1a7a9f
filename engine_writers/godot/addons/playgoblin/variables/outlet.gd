extends RefCounted
## Where a walk leaves what it finds in one holder. This one passes everything on.

const GoblinChange := preload("change.gd")
const GoblinHolder := preload("holder.gd")
const GoblinSpelling := preload("spelling.gd")

const LONG_TEXT: String = "its text is cut short"

var holder: GoblinHolder
var max_letters: int = 4000
## No more objects or collections are entered once there are so many paths.
var max_paths: int = 100000

var _change: GoblinChange
var _paths: int = 0


func _init(its_holder: GoblinHolder, change: GoblinChange) -> void:
	holder = its_holder
	_change = change


func put(path: String, value: Variant, is_new: bool) -> void:
	if is_new:
		_paths += 1
	if value is String and value.length() > max_letters:
		leave_out(path, LONG_TEXT)
		# Between two words, since half of a secret could not be recognised and scrubbed.
		value = value.left(maxi(0, value.rfind(" ", max_letters))) + "…"
	_write(path, value, is_new)


func unset(path: String) -> void:
	_paths -= 1
	_erase(path)


func leave_out(path: String, cause: String) -> void:
	_change.leave_out(GoblinSpelling.joined(holder.roots[0], path), cause)


func is_full() -> bool:
	return _paths > max_paths


func _write(path: String, value: Variant, _is_new: bool) -> void:
	_change.put(holder.name, path, value)


func _erase(path: String) -> void:
	_change.unset(holder.name, path)
