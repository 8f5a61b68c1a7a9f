extends RefCounted
## Follows one control from scan to scan, to learn how much of its text is never seen.

const GoblinCutText := preload("../sense/cut_text.gd")
const GoblinScreen := preload("../sense/screen.gd")

## Text scrolls once so many scans have found it further on. A slide or a shake takes fewer.
const SCROLL_STEPS: int = 3
## So many letters show that a text is the last one, moved along.
const OVERLAP: int = 8

static var _digits: RegEx = RegEx.create_from_string("\\d+")

var text: String = ""
## The share that has been hidden at every scan since the text first stood still, and by what.
var hidden: float = 0.0
var by: String = ""
var is_new: bool = false
var is_still: bool = false
var has_rested: bool = false
## When it came, or last moved further on.
var since: float = 0.0

var _look: int = 0
var _place: Rect2
var _steps: int = 0
var _layout: int = 0
## All that has been in view, in the text's own coordinates.
var _seen: Rect2


func scrolls() -> bool:
	return _steps >= SCROLL_STEPS


## Whether it is at rest, whole, and laid out as at the last scan, so that it needs no update.
func is_whole_as_before(control: Control, new_text: String) -> bool:
	if not (has_rested and is_still and hidden == 0.0 and new_text == text):
		return false
	var place: Rect2 = GoblinScreen.canvas_rect(control)
	return place == _place and _layout_of(control) == _layout


func update(control: Control, new_text: String, t: float) -> void:
	var view: Rect2 = GoblinCutText.view_of(control)
	var look: int = hash([new_text, view, control.size, control.get_minimum_size()])
	is_new = new_text != text
	is_still = look == _look
	_look = look
	_place = GoblinScreen.canvas_rect(control)
	if is_new:
		_take_text(new_text, view)
		since = t
	if not _seen.grow(GoblinCutText.SLACK_PX).encloses(view):
		_seen = _seen.merge(view)
		_steps += 1 if hidden > 0.0 else 0
		since = t
	# Whole text that is moved away is put away. Only a new layout can push it out.
	var layout: int = _layout_of(control)
	if layout != _layout and hidden == 0.0:
		has_rested = false
	_layout = layout
	if not has_rested:
		var cut: Array = GoblinCutText.measure(control)
		hidden = cut[0]
		by = cut[1]
		# What rushed past on its way in could not be read.
		if is_still:
			has_rested = true
			_seen = view
	elif not is_still and hidden > 0.0:
		hidden = minf(hidden, GoblinCutText.hidden_by(control, _seen))


static func _layout_of(control: Control) -> int:
	var group: Control = GoblinCutText.group_of(control)
	return hash([group.get_size(), control.get_minimum_size(), control.get_viewport_rect()])


func _take_text(new_text: String, view: Rect2) -> void:
	var shift: int = text.find(new_text.left(OVERLAP)) if new_text.length() >= OVERLAP else -1
	if shift > 0 and "\n" not in text.left(shift):
		_steps += 1 if hidden > 0.0 else 0
	elif _digits.sub(text, "", true) != _digits.sub(new_text, "", true) or text.is_empty():
		_steps = 0
		_seen = view
	text = new_text
	has_rested = false
