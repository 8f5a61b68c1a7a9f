extends RefCounted
## Ends sounds by game time. The mixer keeps real time, so a game that waits for a sound would wait
## far too long under fast-forward, and for another number of frames in each run.

const GoblinCensus := preload("../sense/census.gd")
const GoblinClock := preload("clock.gd")

const EVERY_FRAMES: int = 5
const STILL: float = 0.00001

static var _mixer: Mixer = Mixer.new()
static var _ticked_at_us: int = GoblinClock.now_us()

var _census: GoblinCensus
var _fps: int
var _keeps_positions: bool
## By playback, the seconds of it that have been played.
var _played: Dictionary[int, float] = {}


## Takes the speed that a script gives the real mixer, which stands still.
class Mixer:
	var playback_speed_scale: float = 1.0


func _init(census: GoblinCensus, fps: int, keeps_positions: bool) -> void:
	_census = census
	_fps = fps
	# With a real driver, somebody is listening.
	var is_silent: bool = AudioServer.get_driver_name() == "Dummy"
	_keeps_positions = keeps_positions and is_silent
	if is_silent:
		AudioServer.playback_speed_scale = STILL


static func mixer() -> Mixer:
	return _mixer


static func get_playback_speed_scale() -> float:
	return _mixer.playback_speed_scale


static func set_playback_speed_scale(scale: float) -> void:
	_mixer.playback_speed_scale = scale


static func get_time_since_last_mix() -> float:
	return (GoblinClock.now_us() - _ticked_at_us) / 1000000.0


static func get_time_to_next_mix() -> float:
	return EVERY_FRAMES * GoblinClock.FRAME_US / 1000000.0 - get_time_since_last_mix()


## Called once in [constant EVERY_FRAMES] frames.
func tick() -> void:
	_ticked_at_us = GoblinClock.now_us()
	var played: Dictionary[int, float] = {}
	for sound: Variant in _census.sounds():
		if not (
			is_instance_valid(sound) and sound.has_stream_playback() and sound.is_inside_tree()
		):
			continue
		var playback: AudioStreamPlayback = sound.get_stream_playback()
		var id: int = playback.get_instance_id()
		played[id] = _played.get(id, 0.0)
		if sound.playing and not sound.stream_paused and sound.can_process():
			var seconds: float = _mixer.playback_speed_scale * EVERY_FRAMES / _fps
			played[id] += seconds * sound.pitch_scale
			if _keeps_positions:
				_decode(playback, seconds, sound.pitch_scale)
			if played[id] >= _length_of(sound.stream):
				sound.stop()
				sound.finished.emit()
	_played = played


## Only for a game that asks how far a sound is, since this costs as much as playing it.
func _decode(playback: AudioStreamPlayback, seconds: float, pitch: float) -> void:
	AudioServer.lock()
	AudioServer.playback_speed_scale = 1.0
	playback.mix_audio(pitch, roundi(seconds * AudioServer.get_mix_rate()))
	AudioServer.playback_speed_scale = STILL
	AudioServer.unlock()


static func _length_of(stream: AudioStream) -> float:
	var loops: bool = stream == null or stream.get("loop") or stream.get("loop_mode")
	return INF if loops or stream.get_length() <= 0.0 else stream.get_length()
