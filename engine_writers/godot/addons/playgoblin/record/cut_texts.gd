extends RefCounted
## Writes text that stands still while part of it cannot be seen. It is written again when more of
## it has been seen, and when it has stayed as it is for a long time.

const GoblinRunLog := preload("run_log.gd")
const GoblinCutWatch := preload("cut_watch.gd")
const GoblinCensus := preload("../sense/census.gd")
const GoblinScreen := preload("../sense/screen.gd")
const GoblinButtons := preload("../sense/buttons.gd")
const GoblinCutText := preload("../sense/cut_text.gd")

const MAX_TEXTS: int = 500
const READABLE_ALPHA: float = 0.5
## Text has stayed once it has not moved on for so long. It is more than the check asks.
const STAY_S: float = 11.0

var _run: GoblinRunLog
var _census: GoblinCensus
var _watches: Dictionary[int, GoblinCutWatch] = {}
## By path and then by text, the least share that has been written.
var _written: Dictionary[String, Dictionary] = {}
var _texts_written: int = 0
## By path and text, the share at which it has stayed.
var _stayed: Dictionary[Array, float] = {}
## By path.
var _scrolling: Dictionary[String, bool] = {}
var _awaited: Array[Dictionary] = []


func _init(run: GoblinRunLog, census: GoblinCensus) -> void:
	_run = run
	_census = census


## For the pilot: the texts that were cut at the last scan, and may yet come into view.
func awaited() -> Array[Dictionary]:
	return _awaited


## Returns whether text was newly found cut.
func scan() -> bool:
	var watches: Dictionary[int, GoblinCutWatch] = {}
	var before: int = _texts_written
	_awaited = []
	for node: Node in _census.texts():
		var control: Control = node as Control
		if not (control and control.is_visible_in_tree() and _is_readable(control)):
			continue
		var id: int = control.get_instance_id()
		var watch: GoblinCutWatch = _watches.get(id)
		var text: String = GoblinScreen.text_of(control)
		if not (watch and watch.is_whole_as_before(control, text)):
			if text.is_empty() or GoblinCutText.can_be_moved(control):
				continue
			watch = watch if watch else GoblinCutWatch.new()
			watch.update(control, text, _run.t)
		watches[id] = watch
		if watch.hidden > 0.0 or _written:
			_follow(control, watch)
	_watches = watches
	return _texts_written > before


func _follow(control: Control, watch: GoblinCutWatch) -> void:
	var path: String = control.get_path()
	var written: Dictionary = _written.get(path, {})
	if watch.scrolls() or _scrolling.has(path):
		_scrolling[path] = true
		for text: String in written:
			if written[text] > 0.0:
				_write(control, text, 0.0, "")
		return
	var hidden: float = ceilf(clampf(watch.hidden, 0.0, 1.0) * 1000.0) / 1000.0
	if hidden > 0.0 and _is_whole_elsewhere(control, watch.text):
		hidden = 0.0
	var is_known: bool = written.has(watch.text)
	if is_known and hidden < written[watch.text] and watch.has_rested:
		_write(control, watch.text, hidden, watch.by)
	if hidden == 0.0 or written.get(watch.text) == 0.0 or _is_put_away(control, hidden):
		return
	if not is_known and _texts_written >= MAX_TEXTS:
		return
	var key: Array = [path, watch.text]
	if not is_known and watch.is_still:
		_texts_written += 1
		_write(control, watch.text, hidden, watch.by)
	elif is_known and _stayed.get(key) != written[watch.text] and _run.t - watch.since > STAY_S:
		_stayed[key] = written[watch.text]
		_write(control, watch.text, written[watch.text], watch.by)
	if not _stayed.has(key) and (is_known or watch.is_new or watch.is_still):
		_awaited.append(_describe(control))


func _write(control: Control, text: String, hidden: float, by: String) -> void:
	var path: String = control.get_path()
	var group: Control = GoblinCutText.group_of(control)
	_written.get_or_add(path, {})[text] = hidden
	var data: Dictionary = {
		"path": path,
		"hidden": hidden,
		"by": by if hidden else "",
		"group": GoblinButtons.source(group) if group.owner else str(group.get_path()),
		"is_button": control is BaseButton
	}
	_run.write("text_cut", text, [], data)


## Whether pointing at it shows the same words: in a tooltip, or in a label of the game's own.
func _is_whole_elsewhere(control: Control, text: String) -> bool:
	if GoblinCutText.is_in_a_tooltip(control, text):
		return true
	var button: BaseButton = GoblinButtons.hovered(control.get_tree().root)
	if button == null or not (button == control or button.is_ancestor_of(control)):
		return false
	return _watches.values().any(
		func(other: GoblinCutWatch) -> bool:
			var is_later: bool = other.since > _watches.get(control.get_instance_id(), other).since
			return is_later and other.hidden == 0.0 and other.text.contains(text)
	)


static func _is_readable(control: Control) -> bool:
	if not control.get_window().is_visible():
		return false
	var is_typing: bool = control is not BaseButton and control.visible_ratio < 1.0
	return not is_typing and GoblinScreen.alpha_of(control) >= READABLE_ALPHA


## A whole panel that waits outside the window is put away, and not cut off.
static func _is_put_away(control: Control, hidden: float) -> bool:
	var group: Control = GoblinCutText.group_of(control)
	return hidden >= 1.0 and not (group != control and GoblinScreen.is_shown(group))


static func _describe(control: Control) -> Dictionary:
	var window: Rect2 = Rect2(Vector2.ZERO, control.get_tree().root.size)
	var shown: Rect2 = GoblinScreen.window_rect(control).intersection(window)
	var point: Vector2 = shown.get_center().round()
	return {
		"path": str(control.get_path()), "point": [point.x, point.y] if shown.has_area() else null
	}
