extends RefCounted
## Follows a path from an object to a value, and runs none of the game's code that could do harm.
##
## [method Object.get] would call the game's own _get for any name that its script does not declare.

const GoblinMembers := preload("../sense/members.gd")
const GoblinMarks := preload("../record/marks.gd")
const GoblinSpelling := preload("spelling.gd")

## What is found where there is no value. No RID is ever recorded.
const NOTHING: RID = RID()
const MAX_NESTED_GETTERS: int = 8
const HARMFUL_GETTER: String = "it has a getter that may change something, or may fail"
const NOT_GDSCRIPT: String = "its script is not one of the GDScript files, and may have getters"

## Why the last path can never be read. It is empty if the path only leads nowhere now.
var refusal: String = ""

var _getter_depth: int = 0


static func is_nothing(value: Variant) -> bool:
	return typeof(value) == TYPE_RID


func follow(start: Variant, keys: Array) -> Variant:
	refusal = ""
	var value: Variant = start
	for key: Variant in keys:
		value = _step(value, key)
	return value


## The value of a variable that has a getter.
func compute(object: Object, variable: StringName, needs: Variant) -> Variant:
	if needs == null:
		refusal = HARMFUL_GETTER
		return NOTHING
	_getter_depth += 1
	var can_run: bool = _getter_depth <= MAX_NESTED_GETTERS and _has_needs(object, needs)
	_getter_depth -= 1
	return _unnoticed(Callable(object, &"get").bind(variable)) if can_run else NOTHING


func _step(value: Variant, key: Variant) -> Variant:
	var type: int = typeof(value)
	if type == TYPE_OBJECT:
		return _in_object(value, key) if is_instance_valid(value) and key is String else NOTHING
	if is_same(key, GoblinSpelling.SIZE):
		var has_size: bool = type >= TYPE_DICTIONARY or type in [TYPE_STRING, TYPE_STRING_NAME]
		return len(value) if has_size else NOTHING
	if type == TYPE_DICTIONARY:
		return _in_dictionary(value, key)
	if type >= TYPE_ARRAY:
		return value[key] if key is int and key < len(value) and key >= -len(value) else NOTHING
	return value[key] if key in GoblinSpelling.FIELDS.get(type, []) else NOTHING


func _in_dictionary(dictionary: Dictionary, key: Variant) -> Variant:
	# A typed dictionary logs an error when it is asked for a key of another type.
	var key_type: int = dictionary.get_typed_key_builtin()
	var is_text: bool = key is String and key_type == TYPE_STRING_NAME
	if (is_text or key_type in [TYPE_NIL, typeof(key)]) and dictionary.has(key):
		return dictionary[key]
	# A key such as Vector2i(1, 2) is spelled as its text.
	if key is String and not key.is_valid_ascii_identifier():
		for other: Variant in dictionary:
			if typeof(other) < TYPE_RID and other is not int and str(other) == key:
				return dictionary[other]
	return NOTHING


func _in_object(object: Object, key: StringName) -> Variant:
	var script: Script = object if object is Script else object.get_script()
	if script == null:
		return _in_engine(object, key)
	var members: GoblinMembers = GoblinMembers.of(object)
	var is_class: bool = object == script
	if key in members.stored and not is_class:
		if members.is_readable:
			return members.values_of(object, [key])[0]
		refusal = NOT_GDSCRIPT
		return NOTHING
	if members.is_of_class(key):
		return script.get(key)
	if members.getters.has(key):
		return compute(object, key, members.getters[key])
	return NOTHING if is_class else _in_engine(object, key)


## One of the engine's properties, a question such as is_on_floor, or a child node.
func _in_engine(object: Object, key: StringName) -> Variant:
	var engine_class: StringName = object.get_class()
	if ClassDB.class_get_property_getter(engine_class, key):
		return _unnoticed(ClassDB.class_get_property.bind(object, key))
	if key.begins_with("is_") and ClassDB.class_has_method(engine_class, key):
		if ClassDB.class_get_method_argument_count(engine_class, key) == 0:
			return _unnoticed(Callable(object, key))
	if object is Node:
		for child: Node in object.get_children():
			if GoblinSpelling.word(child.get_name()) == key:
				return child
	return NOTHING


## Whether a getter would find all that it reads, as the project's model has listed that.
func _has_needs(object: Object, needs: Dictionary) -> bool:
	for path: String in needs.get("reads", []):
		if is_nothing(_needed(object, path)):
			return false
	for path: String in needs.get("calls_on", []):
		if typeof(_needed(object, path)) in [TYPE_NIL, TYPE_OBJECT, TYPE_RID]:
			return false
	for path: String in needs.get("divides_by", []):
		var divisor: Variant = _needed(object, path)
		if typeof(divisor) >= TYPE_RID or not divisor:
			return false
	return true


## A path that begins with a slash begins at an autoload.
func _needed(object: Object, path: String) -> Variant:
	var start: Object = Engine.get_main_loop().root if path.begins_with("/") else object
	return follow(start, GoblinSpelling.keys_of(path))


## What is run for us does not count as code that the game has reached, and can log no error.
static func _unnoticed(getter: Callable) -> Variant:
	var logs_errors: bool = Engine.print_error_messages
	Engine.print_error_messages = false
	GoblinMarks.is_muted = true
	var value: Variant = getter.call()
	GoblinMarks.is_muted = false
	Engine.print_error_messages = logs_errors
	return value
