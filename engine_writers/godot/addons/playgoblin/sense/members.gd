extends RefCounted
## The variables and constants of one script, and which of them would run code if they were read.

const GoblinMembers := preload("members.gd")
const GoblinScripts := preload("scripts.gd")

const VALUELESS_TYPES: Array[Variant.Type] = [TYPE_RID, TYPE_CALLABLE, TYPE_SIGNAL]
## A variable of another of the engine's classes is wiring, such as a label or a texture.
const STATEFUL_CLASSES: PackedStringArray = [
	"Object",
	"RefCounted",
	"Resource",
	"Node",
	"Node2D",
	"Node3D",
	"CharacterBody2D",
	"CharacterBody3D"
]

## By the script's id.
static var _known: Dictionary[int, GoblinMembers] = {}
static var _writers_folder: String = (
	(GoblinScripts as Script).resource_path.get_base_dir().get_base_dir() + "/"
)

## What its maker calls it: its class_name, or else its file's name. It may be empty.
var title: String = ""
## How an object of it is recorded, such as <Hero>. It is empty where the engine's class must do.
var kind: String = ""
var has_class_name: bool = false
## Its class_name and those of its bases.
var class_names: Array[String] = []
var is_ours: bool = false
## False for a script of ours, and where getters can be neither known nor avoided, as in C#.
var is_readable: bool = false
## The variables that have no getter.
var stored: Array = []
## Those of them that hold the game's state.
var recorded: Array = []
## The static variables that have no getter.
var statics: Array = []
var constants: Dictionary[StringName, bool] = {}
## For each variable that has one, what the getter needs, or null if it may do harm.
var getters: Dictionary[StringName, Variant] = {}
## Of the variables that are not static, those whose getters are harmless.
var computed: Array = []

## Without its source, nobody can say which variables have a getter of the form `get = method`.
var _may_hide_getters: bool = false


## Takes an object that has a script, or a script.
static func of(object: Object) -> GoblinMembers:
	var script: Script = object if object is Script else object.get_script()
	var id: int = script.get_instance_id()
	if _known.has(id):
		return _known[id]
	var members: GoblinMembers = GoblinMembers.new(script, object)
	# Only an object of an inner class can say where that is written.
	if script.resource_path or object != script:
		_known[id] = members
	return members


## For when the writer has learned more of the scripts.
static func forget() -> void:
	_known.clear()


func _init(script: Script, example: Object) -> void:
	var file: String = script.resource_path
	var inner_class: String = ""
	is_ours = file.begins_with(_writers_folder)
	is_readable = script is GDScript and not is_ours
	if is_readable and file.is_empty() and not script.has_source_code() and example != script:
		var origin: Dictionary = _raw_variables(example)
		file = origin.get("@path", "")
		inner_class = str(origin.get("@subpath", "")).replace("/", ".")
	if "::" in file:
		is_readable = is_readable and GoblinScripts.knows_scene(file.get_slice("::", 0))
	elif file.is_empty() and example != script:
		is_readable = false
	_find_names(script, inner_class)
	var outermost: Script = ResourceLoader.get_cached_ref(file) if file else null
	if is_readable and outermost and "::" not in file:
		_may_hide_getters = not (GoblinScripts.is_told and outermost.has_source_code())
	getters.assign(GoblinScripts.getters_in(file, inner_class))
	_sort_variables(script)


## The values of some of an object's [member stored] variables.
func values_of(object: Object, names: Array) -> Array:
	if _may_hide_getters:
		# A callable of the dictionary itself would hash it, and all that it holds.
		var variables: Dictionary = _raw_variables(object)
		return names.map(func(name: StringName) -> Variant: return variables.get(name))
	# Written as `object.get`, the method itself would be looked up through the game's _get.
	return names.map(Callable(object, &"get"))


func declares_statics(script: Script) -> bool:
	var base: Script = script.get_base_script()
	return is_readable and statics.size() > (GoblinMembers.of(base).statics.size() if base else 0)


func has_state(in_class: bool, in_object: bool) -> bool:
	return is_readable and ((in_class and statics) or (in_object and (recorded or computed)))


## Whether a name is that of a constant or a static variable.
func is_of_class(name: StringName) -> bool:
	return is_readable and (constants.has(name) or name in statics)


func _find_names(script: Script, inner_class: String) -> void:
	has_class_name = not script.get_global_name().is_empty()
	if has_class_name:
		title = script.get_global_name()
	elif inner_class:
		title = inner_class.get_slice(".", inner_class.count("."))
	elif "::" not in script.resource_path:
		title = script.resource_path.get_file().get_basename().to_pascal_case()
	if title and (is_readable or has_class_name):
		kind = "<%s>" % title
	var each: Script = script
	while each:
		if each.get_global_name():
			class_names.append(String(each.get_global_name()))
		for constant: StringName in each.get_script_constant_map():
			constants[constant] = true
		each = each.get_base_script()


func _sort_variables(script: Script) -> void:
	for method: Dictionary in script.get_script_method_list():
		if method.name.begins_with("@") and method.name.ends_with("_getter"):
			getters.get_or_add(method.name.trim_prefix("@").trim_suffix("_getter"))
	for property: Dictionary in script.get_script_property_list().filter(_is_variable):
		var variable: StringName = property.name
		if not getters.has(variable):
			stored.append(variable)
			if _holds_state(property):
				recorded.append(variable)
		elif getters[variable] != null and _holds_state(property):
			computed.append(variable)
	for property: Dictionary in script.get_property_list().filter(_is_variable):
		if not getters.has(property.name):
			statics.append(StringName(property.name))


static func _is_variable(property: Dictionary) -> bool:
	return property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE != 0


static func _holds_state(property: Dictionary) -> bool:
	if property.type == TYPE_OBJECT and ClassDB.class_exists(property.class_name):
		return property.class_name in STATEFUL_CLASSES
	return property.type not in VALUELESS_TYPES


## All of an object's variables without their getters, and where its class is written.
static func _raw_variables(object: Object) -> Dictionary:
	# The engine logs an error for a class within a script that is built into a scene.
	var logs_errors: bool = Engine.print_error_messages
	Engine.print_error_messages = false
	var variables: Dictionary = _to_dictionary(object)
	Engine.print_error_messages = logs_errors
	return variables


## An error ends only this function.
static func _to_dictionary(object: Object) -> Dictionary:
	return inst_to_dict(object)
