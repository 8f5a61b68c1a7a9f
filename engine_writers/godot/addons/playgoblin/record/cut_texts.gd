extends RefCounted
## Writes text that stands still while part of it cannot be seen, and again if it later is whole.

const GoblinRunLog := preload("run_log.gd")
const GoblinCensus := preload("../sense/census.gd")
const GoblinScreen := preload("../sense/screen.gd")
const GoblinButtons := preload("../sense/buttons.gd")
const GoblinCutText := preload("../sense/cut_text.gd")

const MAX_EVENTS: int = 500

var _run: GoblinRunLog
var _census: GoblinCensus
## By control: its text and place at the last scan, and when it was last measured.
var _seen: Dictionary[int, int] = {}
var _measured: Dictionary[int, int] = {}
var _is_cut: Dictionary[String, bool] = {}


func _init(run: GoblinRunLog, census: GoblinCensus) -> void:
	_run = run
	_census = census


## Returns whether anything was written.
func scan() -> bool:
	var seen: Dictionary[int, int] = {}
	var has_written: bool = false
	for node: Node in _census.texts() if _is_cut.size() < MAX_EVENTS else []:
		if node is Control and node.is_visible_in_tree():
			var id: int = node.get_instance_id()
			var text: String = GoblinScreen.text_of(node)
			seen[id] = hash([text, GoblinScreen.canvas_rect(node)])
			if text and seen[id] == _seen.get(id) and seen[id] != _measured.get(id):
				has_written = _measure(node, text, seen[id]) or has_written
	_seen = seen
	return has_written


func _measure(control: Control, text: String, look: int) -> bool:
	var is_typing: bool = control is not BaseButton and control.visible_ratio < 1.0
	if is_typing or GoblinScreen.alpha_of(control) < 0.5 or not control.get_window().visible:
		return false
	_measured[control.get_instance_id()] = look
	var cut: Array = (
		[0.0, ""] if GoblinCutText.can_be_moved(control) else GoblinCutText.measure(control)
	)
	var group: Control = GoblinCutText.group_of(control)
	# A whole panel that waits outside the window is put away, and not cut off.
	if cut[0] >= 1.0 and not (group != control and GoblinScreen.is_shown(group)):
		return false
	var key: String = "%s\n%s" % [control.get_path(), text] if cut[0] or _is_cut else ""
	if _is_cut.get(key, false) == (cut[0] > 0.0):
		return false
	_is_cut[key] = cut[0] > 0.0
	var data: Dictionary = {
		"path": str(control.get_path()),
		"hidden": ceilf(clampf(cut[0], 0.0, 1.0) * 1000.0) / 1000.0,
		"by": cut[1],
		"group": GoblinButtons.source(group) if group.owner else str(group.get_path()),
		"is_button": control is BaseButton
	}
	_run.write("text_cut", text, [], data)
	return true
