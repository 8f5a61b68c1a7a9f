extends "source.gd"
## Plays the inputs of an earlier run's events.jsonl, frame for frame.

const CUES: PackedStringArray = ["input", "picture", "player_found"]
const FPS: float = 60.0
## How long to play on after a log that ended in a crash or a hang.
const RUN_OUT_FRAMES: int = 120
## An event's type is within so many letters of the start of its line.
const ENVELOPE_LETTERS: int = 80

var _path: String
var _cues: Array[Dictionary] = []
var _next: int = 0
var _last_frame: int = 0


func _init(game: GoblinGame, path: String) -> void:
	_game = game
	_path = path


func kind() -> String:
	return "tape"


func begin() -> void:
	_game.pictures.automatic = false
	var file: FileAccess = FileAccess.open(_path, FileAccess.READ)
	if file == null:
		_game.fail("The tape cannot be read.")
		return
	var json: JSON = JSON.new()
	while not file.eof_reached():
		var line: String = file.get_line()
		if line.left(ENVELOPE_LETTERS).contains('"variables_changed"'):
			continue
		if json.parse(line) != OK or json.data is not Dictionary:
			continue
		var event: Dictionary = json.data
		var data: Dictionary = event.data if event.get("data") is Dictionary else {}
		_last_frame = roundi(event.get("t", 0.0) * FPS) + RUN_OUT_FRAMES
		if event.get("type") == "run_end":
			_last_frame = data.get("frame", _last_frame)
			break
		if event.get("type") in CUES and data.has("frame"):
			_cues.append(event)


func tick() -> void:
	while _next < _cues.size() and _cues[_next].data.frame <= _game.run.frame:
		_play(_cues[_next])
		_next += 1
	if _game.run.frame >= _last_frame:
		_game.end("completed")


func _play(cue: Dictionary) -> void:
	match cue.type:
		"input":
			_game.hands.apply(cue.data)
		"picture":
			_game.pictures.take()
		"player_found":
			var body: Node = _game.tree.root.get_node_or_null(cue.get("detail", ""))
			if body is Node2D or body is Node3D:
				_game.player.follow(
					body, cue.data.get("gravity", true), cue.data.get("guessed", false)
				)
