extends ResourceFormatLoader
## Opens a project's file whatever the letter case of its path, as Windows does, and logs an error.
##
## As the first of the engine's loaders it hears of every load, and loads nothing: it gives the file
## a second name for that frame.

const PROJECT: String = "res://"
const MESSAGE: String = "The path %s has the wrong letter case: the file is %s"

static var is_on: bool = false
static var _lock: Mutex = Mutex.new()
static var _links: Array[String] = []
## The threads that are asking whether a resource exists.
static var _asking: Dictionary[int, bool] = {}


## Wraps the path of a call that opens a file or a folder.
static func opened(path: Variant) -> Variant:
	var real: String = _real_path(path) if path is String else ""
	if real.is_empty():
		return path
	push_error(MESSAGE % [path, real])
	return real


## Wraps the path of a call that only asks. A game that tries ".png" and then ".PNG" is right.
static func asked_for(path: Variant) -> Variant:
	var real: String = _real_path(path) if path is String else ""
	return real if real and real.get_basename() != path.simplify_path().get_basename() else path


static func exists(path: String, type_hint: String = "") -> bool:
	_lock.lock()
	_asking[OS.get_thread_caller_id()] = true
	_lock.unlock()
	var is_there: bool = ResourceLoader.exists(asked_for(path), type_hint)
	_lock.lock()
	_asking.erase(OS.get_thread_caller_id())
	_lock.unlock()
	return is_there


## A game that lists a folder must not find a file twice.
static func remove_second_names() -> void:
	if _links.is_empty():
		return
	_lock.lock()
	while _links:
		DirAccess.remove_absolute(_links.pop_back())
	_lock.unlock()


func _recognize_path(path: String, _type: StringName) -> bool:
	var real: String = _real_path(path)
	if real.is_empty():
		return false
	_lock.lock()
	if not _asking.has(OS.get_thread_caller_id()):
		push_error(MESSAGE % [path, real])
		_link(path.simplify_path(), real)
		_link(path.simplify_path() + ".import", real + ".import")
	_lock.unlock()
	return false


static func _link(wrong: String, real: String) -> void:
	if wrong == real or not _is_there(real):
		return
	_link(wrong.get_base_dir(), real.get_base_dir())
	if not _is_there(wrong):
		var link: String = ProjectSettings.globalize_path(wrong)
		DirAccess.open(PROJECT).create_link(ProjectSettings.globalize_path(real), link)
		_links.append(link)


## Empty unless the path names one of the project's files in another letter case.
static func _real_path(path: String) -> String:
	if not (is_on and path.begins_with(PROJECT)) or _is_there(path):
		return ""
	var real: String = PROJECT
	for part: String in path.simplify_path().trim_prefix(PROJECT).split("/"):
		var name: String = part if _is_own_name(real.path_join(part)) else _name_in(real, part)
		if name.is_empty():
			return ""
		real = real.path_join(name)
	return real if real != path.simplify_path() else ""


static func _name_in(folder: String, wanted: String) -> String:
	if DirAccess.dir_exists_absolute(folder):
		for name: String in DirAccess.get_directories_at(folder) + DirAccess.get_files_at(folder):
			if name.nocasecmp_to(wanted) == 0 and _is_own_name(folder.path_join(name)):
				return name
	return ""


static func _is_own_name(path: String) -> bool:
	_lock.lock()
	var is_link: bool = ProjectSettings.globalize_path(path) in _links
	_lock.unlock()
	return not is_link and _is_there(path)


static func _is_there(path: String) -> bool:
	return FileAccess.file_exists(path) or DirAccess.dir_exists_absolute(path)
