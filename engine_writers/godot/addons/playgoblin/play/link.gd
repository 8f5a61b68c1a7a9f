extends "source.gd"
## Obeys the pilot over loopback, in lockstep: the game stands still between two steps.

const GoblinRunLog := preload("../record/run_log.gd")
const GoblinScripts := preload("../sense/scripts.gd")
const GoblinTape := preload("tape.gd")
const GoblinRequests := preload("requests.gd")

const CONNECT_TIMEOUT_MS: int = 10000
const NEWLINE: int = 10
const NEVER: int = 1 << 62

var _peer: StreamPeerTCP = StreamPeerTCP.new()
var _requests: GoblinRequests
var _port: int
var _token: String
var _prelude: GoblinTape
var _resume_frame: int = 0
var _queued_steps: Array = []
var _situation_of_steps: Array = []


func _init(game: GoblinGame, port: int, token: String) -> void:
	_game = game
	_port = port
	_token = token
	_requests = GoblinRequests.new(game)


## Plays so many frames of a tape before the pilot takes over.
func begin_with(tape: GoblinTape, frames: int) -> void:
	_prelude = tape
	_resume_frame = frames


func kind() -> String:
	return "pilot"


func begin() -> void:
	if _prelude:
		_prelude.begin()
	_peer.connect_to_host("127.0.0.1", _port)
	var deadline: int = Time.get_ticks_msec() + CONNECT_TIMEOUT_MS
	while (
		_peer.get_status() == StreamPeerTCP.STATUS_CONNECTING and Time.get_ticks_msec() < deadline
	):
		OS.delay_msec(1)
		_peer.poll()
	if _peer.get_status() != StreamPeerTCP.STATUS_CONNECTED:
		_game.fail("The writer could not reach the pilot.")
		return
	_peer.set_no_delay(true)
	var hello: Dictionary = {"token": _token, "link": 1, "supports": GoblinRequests.SUPPORTED}
	if not GoblinScripts.is_told and OS.has_feature("editor"):
		hello.project = ProjectSettings.globalize_path("res://")
	_send(hello)


func tick() -> void:
	if _game.run.frame < _resume_frame:
		if _prelude:
			_prelude.tick()
		return
	if _prelude:
		_prelude = null
		_game.pictures.automatic = true
	if _queued_steps and _situation() == _situation_of_steps:
		_begin_step(_queued_steps.pop_front())
		return
	_queued_steps.clear()
	_game.meter.pause()
	_send(_requests.state())
	while not _game.ended():
		var request: Dictionary = _receive()
		match request.get("do"):
			null:
				_game.end("stopped")
			"end":
				_game.end(request.get("reason", "completed"))
			"hand_over":
				_game.meter.resume()
				_game.hands.apply({})
				_game.tree.root.title += " (your turn)"
				_resume_frame = NEVER
				return
			"step":
				_game.meter.resume()
				_begin_step(request)
				return
			"steps":
				_game.meter.resume()
				_queued_steps = request.steps
				_situation_of_steps = _situation()
				_begin_step(_queued_steps.pop_front())
				return
			_:
				_send(_requests.answer(request))


func _begin_step(step: Dictionary) -> void:
	_resume_frame = _game.run.frame + int(step.frames)
	_game.hands.apply(step)


## The rest of a batch of steps is dropped once this has changed.
func _situation() -> Array:
	return [_game.scenes.loads, _game.is_paused(), _game.player.is_here()]


func _send(message: Dictionary) -> void:
	var text: String = GoblinRunLog.to_json(message, message.has("variables"))
	_peer.put_data((text + "\n").to_utf8_buffer())


## Empty once the pilot is gone.
func _receive() -> Dictionary:
	# get_data blocks, so asking for one byte waits for the pilot without spinning.
	var read: Array = _peer.get_data(1)
	var line: PackedByteArray = read[1]
	while read[0] == OK and line[-1] != NEWLINE:
		read = _peer.get_data(maxi(1, _peer.get_available_bytes()))
		line.append_array(read[1])
	return JSON.parse_string(line.get_string_from_utf8()) if read[0] == OK else {}
