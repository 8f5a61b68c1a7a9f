extends Logger
## Writes each new error at once, so that a crash keeps it, and its repeats as counts.

const GoblinRunLog := preload("run_log.gd")
const GoblinCode := preload("code.gd")

const MAX_MESSAGES_A_PLACE: int = 20
## They act for the game, so their errors are the game's.
const STAND_INS: String = "/playgoblin/stand_ins/"
const CALLERS: int = 3
const MAX_STACK: int = 30
const NEVER: int = -2
const NO_RENDERER: String = "servers/rendering/dummy/"
const NO_PICTURE: String = "The game reads what it drew, which a headless run cannot give it."
## The engine may crash on the missing picture, and such a crash must be seen to follow a note.
const PICTURELESS_NOTE_EVERY_S: float = 1.0

## The frame in which the last new error came.
var last_new_frame: int = NEVER

var _run: GoblinRunLog
var _code: GoblinCode
var _lock: Mutex = Mutex.new()
var _digits: RegEx = RegEx.create_from_string("\\d+")
## Place in the code -> message without its numbers -> the event's detail and data.
var _seen: Dictionary[String, Dictionary] = {}
var _repeated: Array[Dictionary] = []
var _news: bool = false
var _pictureless_frame: int = NEVER
var _next_pictureless_note_t: float = 0.0


func _init(run: GoblinRunLog, code: GoblinCode) -> void:
	_run = run
	_code = code


func _log_error(
	function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	script_backtraces: Array[ScriptBacktrace]
) -> void:
	if NO_RENDERER in file and function == "texture_2d_get":
		if _run.t >= _next_pictureless_note_t:
			_next_pictureless_note_t = _run.t + PICTURELESS_NOTE_EVERY_S
			_run.write("setup_error", NO_PICTURE, [], {"fatal": false, "may_crash": true})
			_run.flush()
		_pictureless_frame = _run.frame
	# What follows from the missing picture is no fault of the game's.
	if error_type == ERROR_TYPE_WARNING or _run.frame == _pictureless_frame:
		return
	var data: Dictionary = {
		"kind": "exception" if error_type == ERROR_TYPE_SCRIPT else "error",
		"file": file,
		"line": line,
		"function": function,
		"stack": [],
		"count": 1
	}
	var is_callers: bool = (
		STAND_INS in file or not (file.begins_with("res://") or NO_RENDERER in file)
	)
	for trace: ScriptBacktrace in script_backtraces:
		for i: int in mini(trace.get_frame_count(), MAX_STACK):
			if STAND_INS in trace.get_frame_file(i):
				continue
			var frame: Array = [
				trace.get_frame_function(i), trace.get_frame_file(i), trace.get_frame_line(i)
			]
			if data.stack.is_empty() and is_callers:
				data.merge({"function": frame[0], "file": frame[1], "line": frame[2]}, true)
			data.stack.append("%s (%s:%d)" % frame)
	var fatal: String = "FATAL: " if code.begins_with("FATAL: ") else ""
	_lock.lock()
	_record(fatal + rationale if rationale else code, data)
	_lock.unlock()


## Whether a new error has come since the last call.
func take_news() -> bool:
	var news: bool = _news
	_news = false
	return news


func write_repeats() -> void:
	_lock.lock()
	for entry: Dictionary in _repeated:
		_run.write("error", entry.message, _run.player_pos, entry.data)
		entry.data.count = 0
	_repeated.clear()
	_lock.unlock()


func _record(message: String, data: Dictionary) -> void:
	# With its callers, since a wrapper logs the errors of many from one line.
	var place: String = "%s:%d %s" % [data.file, data.line, data.stack.slice(1, CALLERS + 1)]
	var messages: Dictionary = _seen.get_or_add(place, {})
	var key: String = _digits.sub(message, "", true)
	if not messages.has(key) and messages.size() >= MAX_MESSAGES_A_PLACE:
		key = messages.keys().back()
	if messages.has(key):
		var entry: Dictionary = messages[key]
		if entry.data.count == 0:
			_repeated.append(entry)
		entry.data.count += 1
		return
	_code.write_counts()
	_run.write("error", message, _run.player_pos, data)
	_run.flush()
	data.count = 0
	messages[key] = {"message": message, "data": data}
	_news = true
	last_new_frame = _run.frame
