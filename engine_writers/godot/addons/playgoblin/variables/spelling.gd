extends RefCounted
## Spells names and values as docs/PROTOCOL.md says, without what differs between two plays.

const GoblinMembers := preload("../sense/members.gd")

const SIZE: String = "size()"
const IS_DICTIONARY: String = "is_dictionary()"
## The parts of the engine's compound values.
const FIELDS: Dictionary[int, Array] = {
	TYPE_VECTOR2: ["x", "y"],
	TYPE_VECTOR2I: ["x", "y"],
	TYPE_VECTOR3: ["x", "y", "z"],
	TYPE_VECTOR3I: ["x", "y", "z"],
	TYPE_VECTOR4: ["x", "y", "z", "w"],
	TYPE_VECTOR4I: ["x", "y", "z", "w"],
	TYPE_QUATERNION: ["x", "y", "z", "w"],
	TYPE_COLOR: ["r", "g", "b", "a"],
	TYPE_RECT2: ["position", "size"],
	TYPE_RECT2I: ["position", "size"],
	TYPE_AABB: ["position", "size"],
	TYPE_PLANE: ["normal", "d"],
	TYPE_BASIS: ["x", "y", "z"],
	TYPE_PROJECTION: ["x", "y", "z", "w"],
	TYPE_TRANSFORM2D: ["x", "y", "origin"],
	TYPE_TRANSFORM3D: ["basis", "origin"],
}
## The low bits of an instance id are the object's place in the engine's table.
const ID_SLOT_MASK: int = (1 << 24) - 1
const UNWRITABLE_NUMBERS: Array[String] = ["NaN", "Infinity", "-Infinity"]
const EDITED: PackedStringArray = ["tres", "res", "gdshader", "material", "theme"]
const MAX_SPELLED_KEYS: int = 20000

static var _step: RegEx = RegEx.create_from_string(
	r'(*UCP)\.?(\w+(?:\(\))?)|\[(-?\d+)\]|\[("(?:[^"\\]|\\.)*")\]'
)
static var _no_word: RegEx = RegEx.create_from_string(r"(*UCP)^[\W\d]+|\W")
## The numbers in `<Node#25216156898>` and `@Node2D@12`.
static var _serial_number: RegEx = RegEx.create_from_string(r"(?<=#)-?\d{9,}|(?<=\w@)\d+\b(?!\.\w)")
static var _spelled_keys: Dictionary[Variant, String] = {}


## The path of what [param path] holds under a key or at an index.
static func within(path: String, key: Variant) -> String:
	var step: String = _spelled_keys.get(key, "")
	if step.is_empty():
		step = _spelled(key)
		if _spelled_keys.size() < MAX_SPELLED_KEYS:
			_spelled_keys[key] = step
	return joined(path, step)


static func joined(start: String, rest: String) -> String:
	return start + rest if not start or not rest or rest[0] == "[" else start + "." + rest


## The steps of a name or a path, unspelled.
static func keys_of(path: String) -> Array:
	var keys: Array = []
	for step: RegExMatch in _step.search_all(path):
		if step.get_string(2):
			keys.append(step.get_string(2).to_int())
		else:
			keys.append(JSON.parse_string(step.strings[3]) if step.strings[3] else step.strings[1])
	return keys


## A name as a root. One that the engine has made up gives an empty one.
static func word(text: String) -> String:
	if text.is_valid_ascii_identifier():
		return text
	return "" if text.begins_with("@") else _no_word.sub(text, "", true)


static func kind_of(object: Object) -> String:
	var kind: String = GoblinMembers.of(object).kind if object.get_script() else ""
	return kind if kind else "<%s>" % object.get_class()


## Empty for what a maker edits in Godot, which may as well lie in a scene as in a file of its own.
static func file_of_asset(object: Object) -> String:
	var path: String = object.get_path() if object is Resource else ""
	return "" if "::" in path or path.get_extension() in EDITED else path


## A number, a text, a flag or null, as JSON can hold it.
static func scalar(value: Variant) -> Variant:
	match typeof(value):
		TYPE_FLOAT:
			if not is_finite(value):
				return "NaN" if is_nan(value) else ("Infinity" if value > 0.0 else "-Infinity")
		TYPE_INT:
			if absi(value) > ID_SLOT_MASK and is_instance_id(value):
				return "<id>"
		TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH:
			var text: String = _without_serial_numbers(str(value))
			return "\\" + text if text.lstrip("\\") in UNWRITABLE_NUMBERS else text
	return value


static func is_instance_id(number: int) -> bool:
	# The engine logs an error when it is asked about a place beyond its table.
	var slots: int = nearest_po2(int(Performance.get_monitor(Performance.OBJECT_COUNT)))
	return number & ID_SLOT_MASK < slots and is_instance_id_valid(number)


static func _without_serial_numbers(text: String) -> String:
	return _serial_number.sub(text, "", true) if "#" in text or "@" in text else text


static func _spelled(key: Variant) -> String:
	if key is int:
		return "[%d]" % key
	var text: String = _without_serial_numbers(str(key))
	return text if text.is_valid_ascii_identifier() else "[%s]" % JSON.stringify(text)
