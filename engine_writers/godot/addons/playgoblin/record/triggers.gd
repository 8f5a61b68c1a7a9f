extends RefCounted
## Writes when an action is pressed, or a block runs, that a rule waits for: once a frame for each.

const GoblinRunLog := preload("run_log.gd")
const GoblinMarks := preload("marks.gd")

var _run: GoblinRunLog
var _tree: SceneTree
## By a trigger's words, as is the next.
var _actions: Dictionary
var _held: Dictionary[String, bool] = {}
var _words_of_blocks: Dictionary[int, Array] = {}
var _lock: Mutex = Mutex.new()
var _blocks_run: Dictionary[int, bool] = {}


## [param watched] is the file of that flag, parsed.
func _init(run: GoblinRunLog, tree: SceneTree, watched: Dictionary) -> void:
	_run = run
	_tree = tree
	_actions = watched.get("actions", {})
	var blocks: Dictionary = watched.get("blocks", {})
	for words: String in blocks:
		for block: int in blocks[words]:
			_words_of_blocks.get_or_add(block, []).append(words)


## Called before the game hears of the event.
func on_input(event: InputEvent) -> void:
	for words: String in _actions:
		var action: StringName = _actions[words]
		if InputMap.has_action(action) and event.is_action(action) and not event.is_echo():
			var is_pressed: bool = event.is_action_pressed(action)
			# A stick that stays pushed goes on sending events.
			var was_pushed: bool = event is InputEventJoypadMotion and _held.get(words, false)
			if is_pressed and not was_pushed:
				_write(words, {"paused": true} if _tree.paused else {})
			_held[words] = is_pressed


## Called on any thread.
func on_block(block: int) -> void:
	if _words_of_blocks.has(block):
		_lock.lock()
		_blocks_run[block] = true
		_lock.unlock()


## Writes the blocks of the frame that is ending, in an order that threads cannot change.
func end_frame() -> void:
	if _blocks_run.is_empty():
		return
	_lock.lock()
	var blocks: Array = _blocks_run.keys()
	_blocks_run.clear()
	_lock.unlock()
	blocks.sort()
	var all_words: Dictionary[String, bool] = {}
	for block: int in blocks:
		# A mark is heard once, so that a block costs nothing more however often it runs in a frame.
		GoblinMarks.hear_again(block)
		for words: String in _words_of_blocks[block]:
			all_words[words] = true
	for words: String in all_words:
		_write(words, {})


## Before the first frame there are no variables to look back to.
func _write(words: String, more: Dictionary) -> void:
	if _run.frame >= 0:
		_run.write("rule_trigger", words, [], {"frame": _run.frame}.merged(more))
