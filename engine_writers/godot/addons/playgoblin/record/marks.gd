extends BitMap
## Which blocks of the game's code have run, a bit each. In the launcher's copy, a block begins by
## reading its bit, which is the cheapest thing that a constant can do, and calls [method note] if
## that is not set.

## While the writer itself calls a getter, nothing that runs on the main thread is noted.
static var is_muted: bool = false
## Told each block that comes here, on any thread.
static var _listener: Callable
static var _before_listener: Array[Callable] = []
static var _watched: Dictionary[int, bool] = {}
## The bits would go with the last script that is unloaded.
static var _kept: BitMap


func note(block: int) -> bool:
	if is_muted and Thread.is_main_thread():
		return true
	_kept = self
	set_bit(block, 0, not _watched.has(block))
	if _listener.is_valid():
		_listener.call(block)
	else:
		_before_listener.append(note.bind(block))
	return true


## The listener hears of the block the next time that it runs.
static func hear_again(block: int) -> void:
	_kept.set_bit(block, 0, false)


## The listener hears of a watched block each time that it runs, and of any other once.
static func listen(listener: Callable, watched: Array[int]) -> void:
	for block: int in watched:
		_watched[block] = true
	_listener = listener
	for again: Callable in _before_listener:
		again.call()
