extends RefCounted
## Stands in for the machine's clock and chance in the launcher's copy of a project, so that a game
## keeps its pace under fast-forward and a tape meets the same random events.

const START_US: int = 1000000
const EPOCH_S: float = 1800000000.0
## Each reading is a little later than the last, so that a loop with a time budget ends.
const READING_US: int = 2

## More readings than this in one frame are taken for such a loop.
const USUAL_READINGS: int = 32

## In a timed run such a loop follows the machine's clock, so that it costs what it costs a player.
static var is_timed: bool = false
static var _now_us: int = START_US
static var _readings: int = 0
## What to add to the machine's clock to get this one, as of the frame's first reading.
static var _offset_us: int = 0


static func advance_to(game_seconds: float) -> void:
	_now_us = maxi(_now_us, START_US + roundi(game_seconds * 1000000.0))
	_readings = 0


static func get_ticks_usec() -> int:
	_readings += 1
	if _readings == 1:
		_offset_us = _now_us - Time.get_ticks_usec()
	if is_timed and _readings > USUAL_READINGS:
		_now_us = maxi(_now_us, Time.get_ticks_usec() + _offset_us)
	else:
		_now_us += READING_US
	return _now_us


static func get_ticks_msec() -> int:
	return floori(get_ticks_usec() / 1000.0)


static func get_unix_time_from_system() -> float:
	return EPOCH_S + get_ticks_usec() / 1000000.0


static func new_generator() -> RandomNumberGenerator:
	var generator: RandomNumberGenerator = RandomNumberGenerator.new()
	generator.seed = randi()
	return generator
