extends RefCounted
## Writes the game's variables as they change, and chooses the frames in which to read them.
##
## The choice rests on frames, inputs, errors and counted work, so it is the same in every play.

const GoblinRunLog := preload("run_log.gd")
const GoblinMeter := preload("frame_meter.gd")
const GoblinCensus := preload("../sense/census.gd")
const GoblinChange := preload("../variables/change.gd")
const GoblinGeneralRecord := preload("../variables/general_record.gd")
const GoblinHolders := preload("../variables/holders.gd")
const GoblinReply := preload("../variables/reply.gd")
const GoblinScreenNumbers := preload("../variables/screen_numbers.gd")
const GoblinWatch := preload("../variables/watch.gd")

const REGULAR_FRAMES: int = 30
## Regular readings are no further apart than this, however much work they are.
const LONGEST_GAP_FRAMES: int = 120
## A tap is over by then, and a button has acted on its release.
const AFTER_PRESS_FRAMES: int = 10
const CLASS_SEARCH_FRAMES: int = 120
## The work that the general record may do, in the walk's units, and how much of it may be saved up.
const WORK_A_FRAME: int = 60
const MAX_SAVED_WORK: int = 40000
## Keys are pressed all the time, so they leave this much for regular readings.
const WORK_KEPT_FROM_KEYS: int = 20000
## A click tells most, so it may borrow from the regular readings after it.
const WORK_LENT_TO_CLICKS: int = 12000
## A costly reading, such as a level's first, is forgiven the rest.
const MAX_OWED_WORK: int = 15000
## With what is saved up at the start, this comes to under 1 MB in five minutes.
const LETTERS_A_FRAME: int = 38
const MAX_SAVED_LETTERS: int = 250000
const THRIFTY_LETTERS: int = 100000
## A line may have 1 MiB, and a letter up to four bytes.
const MAX_LINE_LETTERS: int = 250000
## What a line has besides its data.
const ENVELOPE_LETTERS: int = 60

var _run: GoblinRunLog
var _meter: GoblinMeter
var _tree: SceneTree
var _screen: GoblinScreenNumbers
var _change: GoblinChange = GoblinChange.new()
## Null until something needs them.
var _holders: GoblinHolders
var _general: GoblinGeneralRecord
var _watch: GoblinWatch
## Of the last reply that had everything.
var _readings: Dictionary[int, GoblinReply.GoblinReading] = {}
var _saved_work: int = MAX_SAVED_WORK
var _saved_letters: int = MAX_SAVED_LETTERS
var _saved_at: int = 0
var _read_at: int = -1
var _regularly_read_at: int = -LONGEST_GAP_FRAMES
var _after_press_at: int = -1


func _init(run: GoblinRunLog, meter: GoblinMeter, tree: SceneTree, census: GoblinCensus) -> void:
	_run = run
	_meter = meter
	_tree = tree
	_screen = GoblinScreenNumbers.new(census)


## Called before any of the game's nodes has entered the tree.
func begin(keeps_general_record: bool, watched: Array) -> void:
	if keeps_general_record:
		_general = GoblinGeneralRecord.new(_change, _screen)
	if watched:
		_watch = GoblinWatch.new(watched, _change, _screen)
	if _watch and _general:
		_watch.shrank.connect(_general.read_one)
	if _watch or _general:
		_holders = GoblinHolders.new(_tree, _watch.names.roots() if _watch else [])
		_holders.went.connect(_change.dismiss)
	for reader: RefCounted in [_watch, _general]:
		if reader:
			_holders.came.connect(reader.on_came)
			_holders.went.connect(reader.on_went)
			reader.on_came(_holders.screen)


## Called at the start of each frame. After a new error, everything is read.
func tick(follows_error: bool) -> void:
	if _holders == null:
		return
	var frame: int = _run.frame
	var is_due: bool = frame % REGULAR_FRAMES == 0 or frame == _after_press_at or follows_error
	if not (is_due or _watch or _holders.moved):
		return
	_meter.begin_bots_work()
	_holders.update()
	if frame % CLASS_SEARCH_FRAMES == 0:
		_holders.find_classes()
	if _watch:
		_watch.read(_holders)
		_write()
	if is_due and _general:
		_read_when_due(follows_error)
	_meter.end_bots_work()


## Called before the game hears of a press. Only one of the bot's comes at the start of its frame.
func on_press(event: InputEvent, is_at_frames_start: bool) -> void:
	if _general == null or _run.closed:
		return
	_save_up()
	var kept_work: int = (
		-WORK_LENT_TO_CLICKS if event is InputEventMouseButton else WORK_KEPT_FROM_KEYS
	)
	if _saved_work <= kept_work or _saved_letters <= 0:
		return
	_after_press_at = _run.frame + AFTER_PRESS_FRAMES
	if is_at_frames_start and _read_at < _run.frame:
		_meter.begin_bots_work()
		_pay_for(_general.read(_run.frame, false))
		_meter.end_bots_work()


## Brings the record up to date, at the start of the run's last frame.
func finish() -> void:
	if _general and _run.frame >= 0:
		_pay_for(_general.read_all(_run.frame))


## The names of the holders that a node and its children are.
func holders_at(node: Node) -> Array:
	var names: Array = []
	for part: Node in [node] + node.get_children() if _holders else []:
		if _holders.present.has(part.get_instance_id()):
			names.append(_holders.present[part.get_instance_id()].name)
	return names


## Has the list of holders kept from now on, even if nothing is recorded.
func keep_holders() -> GoblinHolders:
	if _holders == null:
		_holders = GoblinHolders.new(_tree, [])
	return _holders


## The data of an event that nothing came before. With no names, it has all that are recorded.
func read(names: Array) -> Dictionary:
	if _holders == null:
		keep_holders().update()
		_holders.find_classes()
	var reply: GoblinReply = GoblinReply.new(_holders, _screen)
	if names:
		reply.read_named(names)
	else:
		reply.read_all(_readings)
		_readings = reply.readings
	return {"frame": _run.frame}.merged(reply.change.take())


func _read_when_due(follows_error: bool) -> void:
	_save_up()
	var frame: int = _run.frame
	var is_regular: bool = frame % REGULAR_FRAMES == 0
	var is_late: bool = frame - _regularly_read_at >= LONGEST_GAP_FRAMES
	if follows_error and _saved_letters > -MAX_SAVED_LETTERS:
		_pay_for(_general.read_all(frame))
	elif _saved_letters > 0 and (_saved_work > 0 or is_late or frame == _after_press_at):
		if is_regular:
			_regularly_read_at = frame
		_pay_for(_general.read(frame, is_regular))


func _save_up() -> void:
	var frames: int = _run.frame - _saved_at
	_saved_at = _run.frame
	_saved_work = mini(_saved_work + frames * WORK_A_FRAME, MAX_SAVED_WORK)
	_saved_letters = mini(_saved_letters + frames * LETTERS_A_FRAME, MAX_SAVED_LETTERS)


func _pay_for(work: int) -> void:
	_read_at = _run.frame
	_saved_work = maxi(_saved_work - work, -MAX_OWED_WORK)
	_saved_letters -= _write()
	_general.is_thrifty = _saved_letters < THRIFTY_LETTERS


## Returns about how long the line was.
func _write() -> int:
	if _change.is_empty():
		return 0
	return _write_event(_change.take())


func _write_event(fields: Dictionary) -> int:
	var data: String = GoblinRunLog.to_json({"frame": _run.frame}.merged(fields), true)
	if data.length() > MAX_LINE_LETTERS:
		var halves: Array = GoblinChange.halves_of(fields)
		return _write_event(halves[0]) + _write_event(halves[1])
	_run.write_encoded("variables_changed", "", [], data)
	return data.length() + ENVELOPE_LETTERS
