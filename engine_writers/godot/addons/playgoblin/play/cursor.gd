extends RefCounted
## Moves the cursor of the bot's own display, for games that poll it.
##
## The display answers each move with a motion event, some real time later. The game has had that
## motion from the bot already, and a second one would make it play differently each time.

## The display rounds a position to whole pixels.
const SAME_PLACE_PX: float = 1.5
## A move to where the cursor already is has no echo, so older ones are forgotten.
const MAX_AWAITED: int = 64

## The bot's own event for the last move, which is no echo.
var motion: InputEventMouseMotion

var _root: Window
var _awaited: Array[Vector2] = []


func _init(root: Window) -> void:
	_root = root
	DisplayServer.window_set_input_event_callback(_pass_on, root.get_window_id())


func move_to(place: Vector2) -> void:
	_awaited.append(place)
	if _awaited.size() > MAX_AWAITED:
		_awaited.pop_front()
	Input.warp_mouse(place)


## Does what the window itself does with an event.
func _pass_on(event: InputEvent) -> void:
	if is_instance_valid(_root) and _root.is_inside_tree() and not _is_echo(event):
		_root.window_input.emit(event)
		_root.push_input(event)


func _is_echo(event: InputEvent) -> bool:
	if event is not InputEventMouseMotion or event == motion:
		return false
	for index: int in _awaited.size():
		if _awaited[index].distance_to(event.position) < SAME_PLACE_PX:
			_awaited = _awaited.slice(index + 1)
			return true
	return false
