extends RefCounted
## Stands in for the machine's ticks, so that a game keeps its pace under fast-forward.
##
## It follows game time from frame to frame. Within a frame it moves on as it is read, so that a
## loop with a time budget ends, and by as much as the game sleeps. Any thread may read it.

const FIRST_FRAME_US: int = 1000000
const FRAME_US: int = 16667
## A frame that runs late is followed by at least this much, as drawing it would be.
const DRAWING_US: int = 1000
const READING_US: int = 2
## More readings than this in one frame may be a loop with a time budget.
const USUAL_READINGS: int = 32
## Such a loop is given longer steps, as many as fit into a frame.
const LOOP_READINGS: int = 56
const LOOP_READING_US: int = 250
## A loop that is still going after so many readings and so much real time follows the real clock.
const ENDLESS_READINGS: int = 256
const ENDLESS_US: int = 1000000
## What a frame is said to cost. The engine's own figure includes the wait for the pilot.
const SCRIPTS_S: float = 0.004

## In a timed run a loop follows the real clock, so that it costs what it costs a player.
static var is_timed: bool = false
static var _lock: Mutex = Mutex.new()
## The game's first script and its first physics step each come a frame before the first frame.
static var _now_us: int = FIRST_FRAME_US - 2 * FRAME_US
static var _frame_began_us: int = _now_us
## How far long frames have put this clock ahead of game time.
static var _late_us: int = 0
static var _readings: int = 0
static var _first_reading_us: int = 0
static var _first_real_us: int = 0
static var _stretched_us: int = 0


static func advance_to(game_seconds: float) -> void:
	_lock.lock()
	var due_us: int = FIRST_FRAME_US + roundi(game_seconds * 1000000.0) + _late_us
	_now_us = maxi(due_us, _now_us + DRAWING_US)
	_late_us += _now_us - due_us
	_frame_began_us = _now_us
	_readings = 0
	_stretched_us = 0
	_lock.unlock()


## Lets time pass within a frame.
static func pass_until(time_us: int) -> void:
	_lock.lock()
	_now_us = maxi(_now_us, time_us)
	_lock.unlock()


## The time, without moving it on.
static func now_us() -> int:
	return _now_us


## The last moment that this frame can reach without making the next one late.
static func frame_ends_us() -> int:
	return _frame_began_us + FRAME_US - 2 * DRAWING_US


## The real time that this frame's loops may have taken only because this clock was too slow.
static func stretched_us() -> int:
	return _stretched_us


static func get_ticks_usec() -> int:
	_lock.lock()
	_readings += 1
	if _readings == 1:
		_first_reading_us = _now_us
		_first_real_us = Time.get_ticks_usec()
	_now_us += READING_US if _readings <= USUAL_READINGS else _loop_step_us()
	var now: int = _now_us
	_lock.unlock()
	return now


static func get_ticks_msec() -> int:
	return floori(get_ticks_usec() / 1000.0)


static func get_frames_per_second() -> float:
	return roundf(1000000.0 / FRAME_US)


## Under fast-forward, hardly any frame is really drawn.
static func get_frames_drawn() -> int:
	return Engine.get_process_frames()


static func get_monitor(monitor: Performance.Monitor) -> float:
	match monitor:
		Performance.TIME_FPS:
			return get_frames_per_second()
		Performance.TIME_PROCESS:
			return SCRIPTS_S
	return Performance.get_monitor(monitor)


static func _loop_step_us() -> int:
	var real_us: int = Time.get_ticks_usec() - _first_real_us
	var behind_us: int = maxi(0, _first_reading_us + real_us - _now_us)
	if is_timed:
		return behind_us
	if Thread.is_main_thread():
		_stretched_us = maxi(_stretched_us, behind_us)
	if _readings > ENDLESS_READINGS and real_us > ENDLESS_US:
		return maxi(READING_US, behind_us)
	return LOOP_READING_US if _readings <= USUAL_READINGS + LOOP_READINGS else READING_US
