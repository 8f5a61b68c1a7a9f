extends RefCounted
## Writes which button each click was aimed at, what took it, and what changed afterwards.

const GoblinRunLog := preload("run_log.gd")
const GoblinPictures := preload("pictures.gd")
const GoblinHoverEffects := preload("hover_effects.gd")
const GoblinCensus := preload("../sense/census.gd")
const GoblinScreen := preload("../sense/screen.gd")
const GoblinButtons := preload("../sense/buttons.gd")
const GoblinHovering := preload("../sense/hovering.gd")
const GoblinSnapshot := preload("../sense/snapshot.gd")

const SETTLE_S: float = 0.75
const MAX_CHANGES: int = 8
## Stands for the change that a badge is there to make.
const SHOWN_ON_HOVER: String = "hover"

var _run: GoblinRunLog
var _tree: SceneTree
var _census: GoblinCensus
var _pictures: GoblinPictures
var _hover_snapshot: Dictionary = {}
var _hover_frame: int = -1
var _pointer: Vector2
var _hover: GoblinHoverEffects
var _before: Dictionary = {}
var _restless: Dictionary = {}
var _click: Dictionary = {}
var _label: String = ""
var _listeners: Array = []
var _due: float = INF


func _init(
	run: GoblinRunLog, tree: SceneTree, census: GoblinCensus, pictures: GoblinPictures
) -> void:
	_run = run
	_tree = tree
	_census = census
	_pictures = pictures
	_hover = GoblinHoverEffects.new(tree, census)


func tick() -> void:
	if _run.t >= _due:
		_finish()
	if _run.frame == _hover_frame:
		# A snapshot is costly, and most pointing is at no button.
		var is_wanted: bool = GoblinButtons.at(_pointer, _census) != null
		_hover_snapshot = GoblinSnapshot.take(_tree, _census) if is_wanted else {}
		_hover.on_settled(_hover_snapshot)


func on_pointer_moved(pointer: Vector2) -> void:
	_pointer = pointer
	_hover.on_coming_to(GoblinButtons.at(pointer, _census))
	# A little later, so that what hovering changes is not held against the click.
	_hover_frame = _run.frame + 2


func on_pressing(pointer: Vector2) -> void:
	var button: BaseButton = GoblinButtons.at(pointer, _census)
	if button == null or Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		return
	if _due < INF and _click.path == str(button.get_path()):
		return  # A double click is judged as one.
	if _due < INF:
		_finish()
	_listeners = GoblinButtons.handlers(button).map(
		func(c: Callable) -> Object: return c.get_object()
	)
	var now: Dictionary = GoblinSnapshot.take(_tree, _census)
	_before = now.merged(GoblinSnapshot.settings_of(_listeners))
	# With no time to see what changes by itself, such as a clock, the last click's list stands.
	if _hover_snapshot and _run.frame > _hover_frame:
		_restless = {}
		for key: Variant in GoblinSnapshot.differences(_hover_snapshot, now):
			_restless[key] = true
	var taker: Control = GoblinButtons.taker(button, _tree.root)
	_hover.on_pressing(button, pointer, now, _restless)
	_label = GoblinButtons.label(button)
	_click = {
		"path": str(button.get_path()),
		"source": GoblinButtons.source(button),
		"wired": GoblinButtons.is_wired(button),
		"taken_by": str(taker.get_path()) if taker else "",
		"paused": not button.can_process(),
		"behind_dialog": GoblinButtons.is_behind_dialog(button, taker, _census),
	}
	if _hover.has_covered(button, pointer):
		_click.behind_dialog = true
	elif not _click.wired and _hover.may_be_all_of(button, taker):
		# Unless it is a badge, it may have been meant for clicks too.
		_click.merge({"wired": null, "taken_by": "", "paused": false}, true)
		_click.changes = [SHOWN_ON_HOVER] if GoblinHovering.is_a_badge(button) else []
	_due = _run.t + SETTLE_S


func _finish() -> void:
	var is_cut_short: bool = _run.t < _due
	_due = INF
	var now: Dictionary = GoblinSnapshot.take(_tree, _census)
	var after: Dictionary = now.merged(GoblinSnapshot.settings_of(_listeners))
	var changes: Array = GoblinSnapshot.differences(_before, after)
	changes = changes.filter(func(key: Variant) -> bool: return not _restless.has(key))
	if is_cut_short and changes.is_empty():
		return  # Its effect may have been on its way.
	if changes or not _click.has("changes"):
		_click.changes = changes.slice(0, MAX_CHANGES).map(GoblinSnapshot.name_of)
	_run.write("click", _label, [], _click)
	_hover_snapshot = now
	_hover_frame = maxi(_hover_frame, _run.frame)
	if _click.changes.is_empty():
		_pictures.want(3.0)
