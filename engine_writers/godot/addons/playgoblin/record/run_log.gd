extends RefCounted
## Writes events.jsonl and run.json. Any thread may call [method write].

const PROTOCOL_TYPES: PackedStringArray = [
	"run_start",
	"run_end",
	"process_exit",
	"replay",
	"timing",
	"scene_change",
	"player_found",
	"player_lost",
	"pos",
	"input",
	"contact",
	"frames",
	"frame_work",
	"frame_summary",
	"picture",
	"error",
	"missing_asset",
	"call_blocked",
	"code_reached",
	"code_counted",
	"variables_changed",
	"rule_trigger",
	"rule_neared",
	"input_trial",
	"kept_off",
	"screen_read",
	"text",
	"text_cut",
	"option_value",
	"scene_met",
	"no_answer",
	"law_tested",
	"page_tested",
	"way_tested",
	"broken_reference",
	"text_outgrown",
	"old_way",
	"lost_effect",
	"click",
	"prototype_look",
	"probe",
	"controls",
	"escape",
	"ground",
	"stuck",
	"trapped",
	"out_of_world",
	"dead_input",
	"dead_button",
	"fps_drop",
	"setup_error"
]
const MAX_DETAIL: int = 4000

var folder: String
var frame: int = -1
var t: float = 0.0
var closed: bool = false
## The player's last position in protocol coordinates, or empty.
var player_pos: Array = []

var _describe_start: Callable
var _start: Dictionary = {}
var _file: FileAccess
var _seq: int = 0
var _lock: Mutex = Mutex.new()


func _init(run_folder: String, describe_start: Callable) -> void:
	folder = run_folder
	_describe_start = describe_start
	DirAccess.make_dir_recursive_absolute(folder)
	var path: String = folder.path_join("events.jsonl")
	if not FileAccess.file_exists(path):
		_file = FileAccess.open(path, FileAccess.WRITE)
	if _file == null:
		printerr("PlayGoblin: %s already exists or cannot be written; nothing is played." % path)
		closed = true


## Writes run_start. It waits until it is needed, since the main scene loads after the autoloads.
func open() -> void:
	if _start.is_empty() and not closed:
		_start = _describe_start.call()
		write("run_start", "", [], _start)
		flush()


func write(type: String, detail: String = "", pos: Array = [], data: Variant = null) -> void:
	write_encoded(type, detail, pos, "" if data == null else to_json(data))


func write_encoded(type: String, detail: String, pos: Array, data_json: String) -> void:
	_lock.lock()
	if not closed:
		open()
		_seq += 1
		var line: Dictionary = {"seq": _seq, "t": snappedf(t, 0.001), "type": type}
		if detail:
			line.detail = detail.left(MAX_DETAIL)
		if pos:
			line.pos = pos
		var text: String = to_json(line)
		_file.store_line('%s,"data":%s}' % [text.left(-1), data_json] if data_json else text)
	_lock.unlock()


func flush() -> void:
	_lock.lock()
	if not closed:
		_file.flush()
	_lock.unlock()


func close(reason: String) -> void:
	write("run_end", reason, [], {"frame": maxi(frame, 0)})
	_lock.lock()
	closed = true
	_file.close()
	_lock.unlock()
	var summary: Dictionary = {"run_id": _start.run_id, "end_reason": reason, "game_seconds": t}
	FileAccess.open(folder.path_join("run.json"), FileAccess.WRITE).store_line(to_json(summary))


## Godot's JSON spells one control character wrongly, and leaves others raw: those are dropped.
static func to_json(value: Variant, with_all_digits: bool = false) -> String:
	var text: String = JSON.stringify(value, "", false, with_all_digits)
	if text.contains("\\v"):
		text = text.replace("\\\\", "\\u005c").replace("\\v", "\\u000b")
	return text.strip_escapes()
