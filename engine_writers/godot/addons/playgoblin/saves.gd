extends RefCounted
## Gives a run its own user:// folder, and puts there the save that it starts from.

const GoblinOptions := preload("options.gd")
const GoblinCalendar := preload("stand_ins/calendar.gd")
const GoblinFileTimes := preload("stand_ins/file_times.gd")

const USER_FOLDERS: PackedStringArray = [
	"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_DATA_HOME", "XDG_CONFIG_HOME"
]
## The launcher's notes on a save, and the part that it puts under res://, have names that begin so.
const NOTE: String = ".playgoblin-"
const CLOCK_NOTE: String = NOTE + "clock.json"

var _throwaway: DirAccess


func _init(options: GoblinOptions) -> void:
	if not options.has("own-saves"):
		_use_throwaway_folder()
	if options.has("save"):
		var clock: String = options.text("save").path_join(CLOCK_NOTE)
		if FileAccess.file_exists(clock):
			GoblinCalendar.launched_at_s = FileAccess.get_file_as_string(clock).to_float()
		_copy(options.text("save"), OS.get_user_data_dir(), true)


## Godot works out user:// from the environment each time that it is used.
func _use_throwaway_folder() -> void:
	var shader_cache: String = OS.get_user_data_dir().path_join("shader_cache")
	_throwaway = DirAccess.create_temp("playgoblin")
	for variable: String in USER_FOLDERS:
		OS.set_environment(variable, _throwaway.get_current_dir())
	# The renderer has made its folders already, and logs errors if they go missing.
	_copy(shader_cache, OS.get_user_data_dir().path_join("shader_cache"), false)


func _copy(from: String, to: String, with_files: bool) -> void:
	DirAccess.make_dir_recursive_absolute(to)
	var source: DirAccess = DirAccess.open(from)
	if source == null:
		return
	source.include_hidden = true
	for folder: String in source.get_directories():
		if not folder.begins_with(NOTE):
			_copy(from.path_join(folder), to.path_join(folder), with_files)
	for file: String in source.get_files() if with_files else PackedStringArray():
		if not file.begins_with(NOTE):
			DirAccess.copy_absolute(from.path_join(file), to.path_join(file))
			GoblinFileTimes.note_from_save(to.path_join(file).simplify_path())
