extends RefCounted
## The buttons on screen: what they are wired to, and what stands between them and the pointer.

const GoblinCensus := preload("census.gd")
const GoblinOverlaps := preload("overlaps.gd")
const GoblinScreen := preload("screen.gd")
const GoblinScripts := preload("scripts.gd")
const GoblinTooltips := preload("../play/tooltips.gd")

const SIGNALS: PackedStringArray = ["pressed", "button_down", "button_up", "toggled", "gui_input"]
const OVERRIDES: PackedStringArray = ["_pressed", "_toggled", "_gui_input", "_input", "_process"]
const AIMS: PackedVector2Array = [
	Vector2(0.5, 0.5), Vector2(0.2, 0.2), Vector2(0.8, 0.8), Vector2(0.8, 0.2), Vector2(0.2, 0.8)
]


static func shown(census: GoblinCensus) -> Array:
	var buttons: Array = []
	for button: BaseButton in census.buttons():
		if button.is_visible_in_tree() and _is_offered(button):
			buttons.append(button)
	return buttons


## Controls that are no buttons but listen for the pointer, such as the cards of a choice.
static func cards(census: GoblinCensus) -> Array:
	return census.controls().filter(
		func(node: Control) -> bool:
			return (
				not (node is BaseButton or node is Range)
				and node.get_mouse_filter() != Control.MOUSE_FILTER_IGNORE
				and _listens(node)
				and GoblinScreen.is_shown(node)
			)
	)


static func describe(buttons: Array, census: GoblinCensus) -> Array:
	var described: Array = []
	var overlapping: Array[Array] = _takers_over(buttons, census)
	for index: int in buttons.size():
		var button: BaseButton = buttons[index]
		var point: Vector2 = _clear_point(button, overlapping[index]).round()
		var facts: Dictionary = {
			"path": str(button.get_path()),
			"label": label(button),
			"point": [int(point.x), int(point.y)],
			"toggle": button.is_toggle_mode(),
			"harm": _harm(button),
		}
		described.append(facts)
	return described


## The button that the engine would give a click to.
static func hovered(viewport: Viewport) -> BaseButton:
	for window: Window in viewport.get_embedded_subwindows():
		if window.gui_get_hovered_control():
			return hovered(window)
	var node: Node = viewport.gui_get_hovered_control()
	if node is SubViewportContainer and node.get_child_count() and node.get_child(0) is Viewport:
		return hovered(node.get_child(0))
	while node is Control and node is not BaseButton:
		node = null if node.mouse_filter == Control.MOUSE_FILTER_STOP else node.get_parent()
	return node as BaseButton


## The button that a click there is meant for: the hovered one, else the last drawn.
static func at(pointer: Vector2, census: GoblinCensus) -> BaseButton:
	var found: BaseButton = null
	for button: BaseButton in census.buttons():
		if not button.is_visible_in_tree():
			continue
		if GoblinScreen.window_rect(button).has_point(pointer) and _is_offered(button):
			if button.get_viewport().gui_get_hovered_control() == button:
				return button
			found = button
	return found


## The path of the button that a person would take a click there to be for, or nothing.
static func aimed_at(pointer: Vector2, census: GoblinCensus, root: Window) -> String:
	var button: BaseButton = at(pointer, census)
	if button == null or is_behind_dialog(button, taker(button, root), census):
		return ""
	return button.get_path()


static func label(button: Control) -> String:
	var text: String = caption(button)
	if text:
		return text
	return button.tooltip_text if button.tooltip_text else String(button.name)


## The text that is written on it.
static func caption(button: Control) -> String:
	var texts: Array[Node] = button.find_children("*", "Label", true, false)
	if button is Button or button is LinkButton:
		texts.push_front(button)
	for node: Node in texts:
		# An open tooltip is a child too.
		if GoblinScreen.text_of(node) and not GoblinTooltips.is_tooltip(node.get_window()):
			return GoblinScreen.text_of(node)
	return ""


## Where the button is saved, which is the same for every level that shows it.
static func source(button: Control) -> String:
	if button.owner == null:
		return ""
	return "%s:%s" % [button.owner.scene_file_path, button.owner.get_path_to(button)]


static func handlers(button: Control) -> Array:
	var callables: Array = []
	for signal_name: String in SIGNALS if button is BaseButton else SIGNALS.slice(-1):
		for connection: Dictionary in button.get_signal_connection_list(signal_name):
			callables.append(connection.callable)
	return callables


static func is_wired(button: BaseButton) -> bool:
	var acts_by_itself: bool = (
		button.toggle_mode
		or (button is LinkButton and not button.uri.is_empty())
		or Array(OVERRIDES).any(func(method: String) -> bool: return button.has_method(method))
	)
	return acts_by_itself or not handlers(button).is_empty()


## The other control that has the pointer, if one has.
static func taker(button: BaseButton, root: Window) -> Control:
	var hovered: Control = button.get_viewport().gui_get_hovered_control()
	if hovered == null:
		hovered = root.gui_get_hovered_control()
	var node: Node = hovered
	# A child that lets the mouse pass hands the click on.
	while node is Control and node != button and node.mouse_filter != Control.MOUSE_FILTER_STOP:
		node = node.get_parent()
	return null if node == button else hovered


## Whether a person would see why the button does not answer: a panel or another menu is over it.
static func is_behind_dialog(button: BaseButton, cover: Control, census: GoblinCensus) -> bool:
	for window: Window in button.get_tree().root.get_embedded_subwindows():
		if GoblinTooltips.is_tooltip(window):
			continue
		# A drop-down's own list leaves it clickable, and that is how the list is closed.
		if window != button.get_window() and window.get_parent() != button:
			return true
	if not button.can_process():
		var others: Array = shown(census) + cards(census)
		return others.any(func(other: Control) -> bool: return other.can_process())
	if cover == null:
		return false
	var layer: Node = cover
	while not layer.get_parent().is_ancestor_of(button) and layer.get_parent() != button:
		layer = layer.get_parent()
	var parts: Array[Node] = layer.find_children("*", "Control", true, false)
	parts.append(layer if layer is Control else cover)
	return parts.any(func(part: Control) -> bool: return part != button and _paints(part))


static func _is_offered(button: BaseButton) -> bool:
	return not button.is_disabled() and GoblinScreen.is_shown(button)


## For each button, the controls that take the pointer and overlap a part of it, but not all.
static func _takers_over(buttons: Array, census: GoblinCensus) -> Array[Array]:
	var takers: Array[Array] = []
	# By the rectangle on its own canvas, which is far cheaper to get than the one in the window.
	var rects: Array[Rect2] = []
	for button: Control in buttons:
		takers.append([])
		rects.append(GoblinScreen.canvas_rect(button))
	var overlaps: GoblinOverlaps = GoblinOverlaps.new(rects)
	for other: Control in census.controls() if buttons else []:
		if other.is_visible_in_tree() and other.get_mouse_filter() != Control.MOUSE_FILTER_IGNORE:
			for index: int in overlaps.partly_under(GoblinScreen.canvas_rect(other)):
				takers[index].append(other)
	return takers


## The middle, unless something unseen lies over that and leaves another part free.
static func _clear_point(button: Control, takers: Array) -> Vector2:
	var rect: Rect2 = GoblinScreen.window_rect(button)
	if takers.is_empty():
		return rect.get_center()
	var strips: Array[Rect2] = []
	for other: Control in takers:
		if other.get_viewport() != button.get_viewport() or button.is_ancestor_of(other):
			continue
		var strip: Rect2 = GoblinScreen.window_rect(other)
		if strip.intersects(rect) and _paints(other):
			return rect.get_center()
		if not other.is_ancestor_of(button):
			strips.append(strip)
	for share: Vector2 in AIMS:
		var point: Vector2 = rect.position + rect.size * share
		if not strips.any(func(strip: Rect2) -> bool: return strip.has_point(point)):
			return point
	return rect.get_center()


## The engine's own containers listen too, so only the game's scripts count.
static func _listens(control: Control) -> bool:
	for handler: Callable in handlers(control):
		var listener: Object = handler.get_object()
		if listener is GDScript or (listener != null and listener.get_script() != null):
			return true
	return control.get_script() != null and control.has_method("_gui_input")


static func _paints(control: Control) -> bool:
	if not GoblinScreen.is_shown(control) or control.self_modulate.a <= GoblinScreen.MIN_ALPHA:
		return false
	if control is ColorRect:
		return control.color.a > GoblinScreen.MIN_ALPHA or control.material != null
	if control is TextureRect or control is NinePatchRect:
		return control.texture != null
	if control is Panel or control is PanelContainer:
		return control.get_theme_stylebox("panel") is not StyleBoxEmpty
	return control is BaseButton or control is RichTextLabel


static func _harm(button: Control) -> String:
	if button is LinkButton and button.uri:
		return "opens_link"
	var harms: Array = [
		GoblinScripts.harm_of(button, "_pressed"), GoblinScripts.harm_of(button, "_gui_input")
	]
	for handler: Callable in handlers(button):
		harms.append(GoblinScripts.harm_of(handler.get_object(), handler.get_method()))
	# In the alphabet, a mere deletion comes before what would leave the box.
	return harms.max()
