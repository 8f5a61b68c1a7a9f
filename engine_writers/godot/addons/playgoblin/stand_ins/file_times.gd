extends RefCounted
## Dates the game's files by the game's calendar, and not by the machine's.

const GoblinCalendar := preload("calendar.gd")
const GoblinLetterCase := preload("letter_case.gd")

## A run that starts from a save is launched a day after the run that left it.
const AGE_AT_LAUNCH_S: int = 23 * 3600

static var _lock: Mutex = Mutex.new()
static var _really_launched_at_s: int = floori(Time.get_unix_time_from_system())
## By file, when it was written.
static var _times: Dictionary[String, int] = {}
## By file, a hash of what it held when its time was last given.
static var _contents: Dictionary[String, String] = {}


static func note_from_save(path: String) -> void:
	_times[path] = _before_launch_s()
	_contents[path] = FileAccess.get_md5(path)


static func open(path: String, flags: FileAccess.ModeFlags) -> FileAccess:
	if flags & FileAccess.WRITE:
		var file: String = ProjectSettings.globalize_path(path).simplify_path()
		_lock.lock()
		_times[file] = GoblinCalendar.whole_seconds()
		_contents.erase(file)
		_lock.unlock()
	return FileAccess.open(GoblinLetterCase.opened(path), flags)


## A file that the engine wrote for the game is dated when its change is first seen.
static func get_modified_time(path: String) -> int:
	var real_s: int = FileAccess.get_modified_time(path)
	if real_s == 0:
		return 0
	var file: String = ProjectSettings.globalize_path(path).simplify_path()
	if real_s < _really_launched_at_s and not _times.has(file):
		return _before_launch_s()
	var contents: String = FileAccess.get_md5(file)
	_lock.lock()
	if not _times.has(file) or _contents.get(file, contents) != contents:
		_times[file] = GoblinCalendar.whole_seconds()
	_contents[file] = contents
	var time_s: int = _times[file]
	_lock.unlock()
	return time_s


static func _before_launch_s() -> int:
	return floori(GoblinCalendar.launched_at_s) - AGE_AT_LAUNCH_S
