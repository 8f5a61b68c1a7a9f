extends RefCounted
## Stands in for sleeping and for waiting on a semaphore, to know which threads are idle.
##
## A thread sleeps by game time, so it is fast-forwarded with the game.

const GoblinClock := preload("clock.gd")

const POLL_US: int = 500
## A frame that lasts this long may be waiting for a sleeper, which then follows real time.
const STALLED_US: int = 100000

static var _lock: Mutex = Mutex.new()
## By idle thread, a test of whether its wait is over. It may succeed only once.
static var _idle: Dictionary[int, Callable] = {}
## When the main thread last went back to the game's own work. The bot has it if this is negative.
static var _running_since_us: int = 0


static func delay_msec(msec: int) -> void:
	delay_usec(msec * 1000)


static func delay_usec(usec: int) -> void:
	var until_us: int = GoblinClock.now_us() + usec
	if Thread.is_main_thread() or usec < 0:
		OS.delay_usec(usec)
	elif until_us > GoblinClock.frame_ends_us():
		_stay_idle(_is_awake.bind(until_us, Time.get_ticks_usec() + usec))
	GoblinClock.pass_until(until_us)


## The game's own classes can have a method of this name too.
static func wait(waited_on: Variant) -> void:
	if waited_on is Semaphore and not Thread.is_main_thread():
		_stay_idle(waited_on.try_wait)
	else:
		waited_on.wait()


static func set_game_running(is_running: bool) -> void:
	_running_since_us = Time.get_ticks_usec() if is_running else -1


## Those whose wait is over count as working at once, though they have yet to be scheduled.
static func idle_threads() -> int:
	_lock.lock()
	for thread: int in _idle.keys():
		if _idle[thread].call():
			_idle.erase(thread)
	var count: int = _idle.size()
	_lock.unlock()
	return count


static func _stay_idle(is_over: Callable) -> void:
	var thread: int = OS.get_thread_caller_id()
	_lock.lock()
	_idle[thread] = is_over
	while _idle.has(thread) and not is_over.call():
		_lock.unlock()
		OS.delay_usec(POLL_US)
		_lock.lock()
	_idle.erase(thread)
	_lock.unlock()


static func _is_awake(until_us: int, real_until_us: int) -> bool:
	var real_us: int = Time.get_ticks_usec()
	var is_stalled: bool = _running_since_us >= 0 and real_us - _running_since_us > STALLED_US
	return GoblinClock.now_us() >= until_us or (is_stalled and real_us >= real_until_us)
