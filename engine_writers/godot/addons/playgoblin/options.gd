extends RefCounted
## The writer's flags, each written as [code]--playgoblin-name=value[/code].

const PREFIX: String = "--playgoblin-"
const INVITATION: String = ".playgoblin-invitation.json"
const FRESH_S: float = 5.0

var _values: Dictionary[String, String] = {}


func _init(args: PackedStringArray) -> void:
	for arg: String in args:
		if arg.begins_with(PREFIX):
			var parts: PackedStringArray = arg.trim_prefix(PREFIX).split("=", true, 1)
			_values[parts[0]] = parts[1] if parts.size() > 1 else "true"
	if _values.is_empty():
		_take_invitation()


func has(option: String) -> bool:
	return _values.has(option)


func text(option: String, default: String = "") -> String:
	return _values.get(option, default)


func number(option: String, default: float) -> float:
	return _values[option].to_float() if has(option) else default


func run_seed() -> int:
	return text("seed", "1").to_int()


func seconds() -> float:
	return number("minutes", 5.0) * 60.0


func keeps_general_record() -> bool:
	return not (has("no-variables") or has("compared")) and text("purpose") != "timing"


## What the rules need: names, actions and blocks. A timed run does without.
func watched() -> Dictionary:
	if text("purpose") == "timing" or not FileAccess.file_exists(text("watched")):
		return {}
	return JSON.parse_string(FileAccess.get_file_as_string(text("watched")))


## The run folder: the one given, or a new one in the project (beside the saves, in a build).
func run_folder() -> String:
	if has("out"):
		return text("out")
	var home: String = "res://" if OS.has_feature("editor") else "user://"
	var runs: String = ProjectSettings.globalize_path(home).path_join("PlayGoblinRuns")
	DirAccess.make_dir_recursive_absolute(runs)
	FileAccess.open(runs.path_join(".gdignore"), FileAccess.WRITE)
	var stamp: String = Time.get_datetime_string_from_system(true).remove_chars("-:")
	return runs.path_join("%s-s%d" % [stamp.replace("T", "-"), run_seed()])


## A waiting [code]goblin run[/code] leaves the flags in a file, since an editor passes none.
func _take_invitation() -> void:
	var home: String = OS.get_environment("USERPROFILE" if OS.get_name() == "Windows" else "HOME")
	var path: String = OS.get_environment("PLAYGOBLIN_INVITATION")
	path = path if path else home.path_join(INVITATION)
	if not FileAccess.file_exists(path):
		return
	var age_s: float = Time.get_unix_time_from_system() - FileAccess.get_modified_time(path)
	var json: JSON = JSON.new()
	if age_s < FRESH_S and json.parse(FileAccess.get_file_as_string(path)) == OK:
		_values.assign(json.data)
