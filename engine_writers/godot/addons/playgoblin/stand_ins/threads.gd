extends RefCounted
## Keeps game time from running away from the game's threads, which cannot be fast-forwarded.
##
## A frame waits for them to finish, so that a tape repeats. Once that has proved too long, frames
## keep to real time while any thread works.

const GoblinClock := preload("clock.gd")
const GoblinWaits := preload("waits.gd")

const POLL_US: int = 100
const LONGEST_HOLD_US: int = 2000000
## A thread that works for longer than this without a break never ends, and nothing waits for it.
const LONGEST_WORK_US: int = 60000000

static var _lock: Mutex = Mutex.new()
static var _threads: Array[WeakRef] = []
## By id, a test of whether a task of the engine's pool is done.
static var _tasks: Dictionary[int, Callable] = {}
## By what the engine works on, a test of whether it is done. Frames must go on for these to end.
static var _jobs: Dictionary[Variant, Callable] = {}
static var _holds_frames: bool = true
static var _worked_us: int = 0
static var _paced_at_us: int = 0


static func new_thread() -> Thread:
	var thread: Thread = Thread.new()
	_lock.lock()
	_threads.append(weakref(thread))
	_lock.unlock()
	return thread


static func add_task(action: Callable, is_urgent: bool = false, description: String = "") -> int:
	var id: int = WorkerThreadPool.add_task(action, is_urgent, description)
	return _track(id, WorkerThreadPool.is_task_completed.bind(id))


static func add_group_task(
	action: Callable, items: int, tasks: int = -1, is_urgent: bool = false, description: String = ""
) -> int:
	var id: int = WorkerThreadPool.add_group_task(action, items, tasks, is_urgent, description)
	return _track(id, WorkerThreadPool.is_group_task_completed.bind(id))


static func wait_for_task_completion(id: int) -> Error:
	_forget(id)
	return WorkerThreadPool.wait_for_task_completion(id)


static func wait_for_group_task_completion(id: int) -> void:
	_forget(id)
	WorkerThreadPool.wait_for_group_task_completion(id)


static func add_job(subject: Variant, is_done: Callable) -> void:
	_lock.lock()
	_jobs[subject] = is_done
	_lock.unlock()


static func has_any() -> bool:
	return not (_threads.is_empty() and _tasks.is_empty() and _jobs.is_empty())


static func hold_frame() -> void:
	var began_us: int = Time.get_ticks_usec()
	while _holds_frames and is_any_working():
		OS.delay_usec(POLL_US)
		_holds_frames = Time.get_ticks_usec() - began_us < LONGEST_HOLD_US


static func keep_pace() -> void:
	while _worked_us < LONGEST_WORK_US and (is_any_working() or _has_job()):
		if Time.get_ticks_usec() - _paced_at_us >= GoblinClock.FRAME_US:
			_worked_us += GoblinClock.FRAME_US
			_paced_at_us = Time.get_ticks_usec()
			return
		OS.delay_usec(POLL_US)
	_paced_at_us = Time.get_ticks_usec()
	if not (is_any_working() or _has_job()):
		_worked_us = 0


static func is_any_working() -> bool:
	_lock.lock()
	_threads = _threads.filter(func(thread: WeakRef) -> bool: return thread.get_ref() != null)
	var alive: int = 0
	for reference: WeakRef in _threads:
		var thread: Thread = reference.get_ref()
		if thread and thread.is_alive():
			alive += 1
	alive += _count_undone(_tasks)
	_lock.unlock()
	return alive > GoblinWaits.idle_threads()


static func _has_job() -> bool:
	_lock.lock()
	var has_job: bool = _count_undone(_jobs) > 0
	_lock.unlock()
	return has_job


static func _count_undone(tests: Dictionary) -> int:
	for key: Variant in tests.keys():
		if tests[key].call():
			tests.erase(key)
	return tests.size()


static func _track(id: int, is_done: Callable) -> int:
	if id >= 0:
		_lock.lock()
		_tasks[id] = is_done
		_lock.unlock()
	return id


## The pool logs an error if it is asked about a task that has been waited for.
static func _forget(id: int) -> void:
	_lock.lock()
	_tasks.erase(id)
	_lock.unlock()
