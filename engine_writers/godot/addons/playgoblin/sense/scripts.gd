extends RefCounted
## What the writer has been told of the game's scripts. It reads no source itself.

## The launcher leaves this beside its flags. Without it, the pilot tells the writer.
const LAUNCHERS_FILE: String = "scripts.json"
## For a button that is wired straight to one of the engine's own methods.
const HARMFUL_METHODS: Dictionary[String, String] = {
	"shell_open": "opens_link",
	"shell_show_in_file_manager": "opens_link",
	"quit": "quits",
	"remove_absolute": "deletes",
	"move_to_trash": "deletes",
}

static var is_told: bool = false
## By the script's path.
static var _facts: Dictionary = {}


static func learn_from_launcher(writers_folder: String) -> void:
	var file: String = writers_folder.path_join(LAUNCHERS_FILE)
	if FileAccess.file_exists(file):
		learn(JSON.parse_string(FileAccess.get_file_as_string(file)))


static func learn(facts: Dictionary) -> void:
	_facts = facts
	is_told = true


static func reads_input(object: Object) -> bool:
	return _facts_of(object).get("reads_input", false)


## The keys that its script names itself, with no action.
static func keys_of(object: Object) -> Array:
	return _facts_of(object).get("keys", [])


static func harm_of(object: Object, method: String) -> String:
	return HARMFUL_METHODS.get(method, _facts_of(object).get("harms", {}).get(method, ""))


## By variable, what its getter needs, or null if that may do harm. An inner class is named.
static func getters_in(file: String, inner_class: String) -> Dictionary:
	return _facts.get(file, {}).get("getters", {}).get(inner_class, {})


## The files of the scripts that have static variables.
static func with_statics() -> Array:
	return _facts.keys().filter(func(file: String) -> bool: return _facts[file].has("has_statics"))


static func knows_scene(scene: String) -> bool:
	return _facts.has(scene)


## What the root of a scene is called in its file.
static func root_name_of(scene: String) -> String:
	return _facts.get(scene, {}).get("root_name", scene.get_file().get_basename().to_pascal_case())


static func _facts_of(object: Object) -> Dictionary:
	var script: Script = object if object is Script else (object.get_script() if object else null)
	return _facts.get(script.resource_path, {}) if script else {}
