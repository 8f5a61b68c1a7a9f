extends RefCounted
## Notes each sound that begins. A player makes a new playback every time that it is started.

const GoblinCensus := preload("../sense/census.gd")
const GoblinDescriptions := preload("descriptions.gd")
const GoblinFacts := preload("facts.gd")

## Between two answers.
const MAX_SOUNDS: int = 5000
## JSON has no infinity, which is what a linear volume of 0 comes to.
const SILENT_DB: float = -200.0

var _census: GoblinCensus
var _descriptions: GoblinDescriptions = GoblinDescriptions.new()
## The id of each player's latest playback, by the player's id.
var _playbacks: Dictionary[int, int] = {}
var _begun: Array[Array] = []


func _init(census: GoblinCensus) -> void:
	_census = census


func tick() -> void:
	for player: Node in _census.sounds():
		if player.has_stream_playback():
			_listen_to(player)


func take() -> Array[Array]:
	var begun: Array[Array] = _begun
	_begun = []
	for id: int in _playbacks.keys():
		if not is_instance_id_valid(id):
			_playbacks.erase(id)
	return begun


func _listen_to(player: Node) -> void:
	var playback: int = player.get_stream_playback().get_instance_id()
	if _playbacks.get(player.get_instance_id(), 0) == playback:
		return
	_playbacks[player.get_instance_id()] = playback
	if _begun.size() >= MAX_SOUNDS:
		return
	_descriptions.look_anew()
	var volume_db: float = player.get_volume_db()
	var pitch: float = player.get_pitch_scale()
	_begun.append(
		[
			_descriptions.of(player.get_stream()),
			str(player.get_path()),
			GoblinFacts.rounded(
				minf(volume_db, -SILENT_DB) if volume_db > SILENT_DB else SILENT_DB
			),
			GoblinFacts.rounded(pitch) if is_finite(pitch) else 0.0
		]
	)
