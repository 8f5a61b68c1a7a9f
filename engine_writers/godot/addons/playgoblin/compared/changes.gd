extends RefCounted
## Answers the request `changes`. Only a launch with the flag `compared` loads this folder.

const GoblinGame := preload("../game.gd")
const GoblinOptions := preload("../options.gd")
const GoblinCode := preload("../record/code.gd")
const GoblinRunLog := preload("../record/run_log.gd")
const GoblinHolders := preload("../variables/holders.gd")
const GoblinDraws := preload("draws.gd")
const GoblinHearing := preload("hearing.gd")
const GoblinScenery := preload("scenery.gd")
const GoblinValues := preload("values.gd")

## What any answer takes, in microseconds.
const ANSWER_WORK: float = 60.0

var _run: GoblinRunLog
var _code: GoblinCode
var _draws: GoblinDraws
var _hearing: GoblinHearing
var _scenery: GoblinScenery
var _values: GoblinValues
var _watched: Array = []
## How often each watched block had run by the last answer.
var _times: Array = []


## Called before any script of the game has run.
func _init(game: GoblinGame, options: GoblinOptions) -> void:
	_run = game.run
	_code = game.code
	var holders: GoblinHolders = game.variables.keep_holders()
	_draws = GoblinDraws.new(options)
	_hearing = GoblinHearing.new(game.census)
	_scenery = GoblinScenery.new(game.tree, holders)
	_values = GoblinValues.new(holders)
	for block: String in options.text("watch").split(",", false):
		_watched.append(block.to_int())
	_times.resize(_watched.size())
	_times.fill(0)


## Called at the start of each frame, for what would be over by the next reading.
func tick() -> void:
	_draws.tick(_run.frame)
	_hearing.tick()


func read() -> Dictionary:
	var answer: Dictionary = {
		"variables": {"frame": _run.frame}.merged(_values.read()),
		"scenery": _scenery.read(),
		"sounds": _hearing.take(),
		"ran": _take_blocks(),
		"draws": _draws.digest(),
	}
	answer.work = roundi(ANSWER_WORK + _values.work + _scenery.work)
	return answer


func _take_blocks() -> Array[int]:
	var times: Array = _code.times_of(_watched)
	var ran: Array[int] = []
	if times != _times:
		for index: int in times.size():
			if times[index] != _times[index]:
				ran.append(_watched[index])
	_times = times
	return ran
