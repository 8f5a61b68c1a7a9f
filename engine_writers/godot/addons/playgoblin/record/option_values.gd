extends RefCounted
## Writes the value of each check box, slider and drop-down as it comes into view or changes.

const GoblinRunLog := preload("run_log.gd")
const GoblinCensus := preload("../sense/census.gd")
const GoblinScreen := preload("../sense/screen.gd")
const GoblinButtons := preload("../sense/buttons.gd")

const MAX_IN_VIEW: int = 60
const MAX_EVENTS: int = 3000

var _run: GoblinRunLog
var _census: GoblinCensus
var _in_view: Dictionary[int, float] = {}
var _events: int = 0


func _init(run: GoblinRunLog, census: GoblinCensus) -> void:
	_run = run
	_census = census


func scan() -> void:
	var in_view: Dictionary[int, float] = {}
	for control: Control in _census.options():
		var is_one_of_many: bool = control is BaseButton and control.button_group != null
		if in_view.size() < MAX_IN_VIEW and not is_one_of_many and GoblinScreen.is_shown(control):
			var id: int = control.get_instance_id()
			if not _in_view.has(id):
				_write(control, "shown")
			in_view[id] = _in_view.get(id, _value_of(control))
	_in_view = in_view


func tick() -> void:
	for id: int in _in_view:
		var control: Control = instance_from_id(id)
		if GoblinCensus.is_present(control) and _value_of(control) != _in_view[id]:
			_in_view[id] = _value_of(control)
			var is_hovered: bool = control.get_viewport().gui_get_hovered_control() == control
			_write(control, "by_player" if is_hovered or control.has_focus() else "by_game")


static func _value_of(control: Control) -> float:
	if control is OptionButton:
		return maxf(control.selected, 0.0) / maxf(control.item_count - 1.0, 1.0)
	return float(control.button_pressed) if control is BaseButton else control.ratio


## A page that is built in code names nothing, but has a label before each control.
static func _caption_of(control: Control, otherwise: String) -> String:
	var index: int = control.get_index()
	var before: Node = control.get_parent().get_child(index - 1) if index else null
	return before.text if before is Label and before.text else otherwise


func _write(control: Control, change: String) -> void:
	_events += 1
	var data: Dictionary = {
		"path": str(control.get_path()),
		"source": GoblinButtons.source(control),
		"value": snappedf(_value_of(control), 0.001),
		"change": change
	}
	if _events <= MAX_EVENTS and is_finite(data.value):
		var is_labelled: bool = control is BaseButton and control is not OptionButton
		var label: String = GoblinButtons.label(control) if is_labelled else String(control.name)
		if label.begins_with("@"):
			label = _caption_of(control, label)
		_run.write("option_value", label, [], data)
