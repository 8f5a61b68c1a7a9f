extends RefCounted
## Finds the nodes that a word may mean, and tells whether a click would get to each.

const GoblinButtons := preload("buttons.gd")
const GoblinScreen := preload("screen.gd")
const GoblinSpace := preload("space.gd")
const GoblinTargets := preload("targets.gd")
const GoblinTooltips := preload("../play/tooltips.gd")

const MAX_MATCHES: int = 500
## Less of a control than this share is worth scrolling for.
const IN_VIEW_SHARE: float = 0.5

var _root: Window
var _pointer: Vector2
var _under: Control
var _word: String


func _init(root: Window, pointer: Vector2) -> void:
	_root = root
	_pointer = pointer
	_under = _control_under(root)


## [param word] is in lower case, with no white space or underscore.
static func find(word: String, root: Window, pointer: Vector2) -> Dictionary:
	return new(root, pointer).answer(word)


func answer(word: String) -> Dictionary:
	_word = word
	var matches: Array = []
	if word:
		_search(_root, matches)
	var reply: Dictionary = {"matches": matches, "under": str(_under.get_path()) if _under else ""}
	for window: Window in [_root] + _root.get_embedded_subwindows():
		var focused: Control = window.gui_get_focus_owner()
		if focused is LineEdit or focused is TextEdit:
			reply.field = _describe(focused)
	return reply


func _search(node: Node, matches: Array) -> void:
	if matches.size() >= MAX_MATCHES or _is_hidden(node):
		return
	if node is PopupMenu:
		matches.append_array(_items_of_menu(node))
	if node is Control or node is Node2D or node is Node3D:
		if _has_word(node.name + _text_of(node) + "".join(_names_of(node))):
			matches.append(_describe(node))
		if node is TabBar or node is ItemList:
			matches.append_array(_items_of_list(node))
	# A dialog's buttons, a tab container's bar and a drop-down's menu are internal.
	for child: Node in node.get_children(node is Control or node is Window):
		_search(child, matches)


func _has_word(text: String) -> bool:
	return text.to_lower().remove_chars(" _\n\t").contains(_word)


func _describe(node: Node) -> Dictionary:
	var facts: Dictionary = {
		"path": str(node.get_path()),
		"role": _role_of(node),
		"text": _text_of(node),
		"names": _names_of(node),
	}
	if node is not Control:
		return _in_world(node, facts)
	var control: Control = node
	facts.is_disabled = control is BaseButton and control.disabled
	if GoblinScreen.alpha_of(control) <= GoblinScreen.MIN_ALPHA:
		return facts
	var rect: Rect2 = GoblinScreen.window_rect(_body_of(control))
	_place(facts, rect, _gets_clicks(control))
	var scroll: Array = _scroll_to(control)
	if scroll:
		facts.scroll = scroll
	return facts


func _in_world(node: Node, facts: Dictionary) -> Dictionary:
	var middle: Node = _middle_of(node)
	var position: Vector3 = GoblinSpace.position_of(middle)
	if position.is_finite():
		facts.pos = GoblinSpace.rounded(position)
		var rect: Rect2 = Rect2(GoblinTargets._in_window(middle), Vector2.ZERO)
		_place(facts, rect.grow(GoblinTargets.THING_PX / 2.0), _gets_clicks(node))
	return facts


func _place(facts: Dictionary, whole: Rect2, gets_clicks: bool) -> void:
	var rect: Rect2 = whole.intersection(Rect2(Vector2.ZERO, _root.size))
	if whole.is_finite() and rect.has_area():
		var box: Rect2i = Rect2i(rect)
		facts.rect = [box.position.x, box.position.y, box.size.x, box.size.y]
		facts.is_reached = gets_clicks and rect.grow(1.0).has_point(_pointer)


## Whether what has the pointer is the node, a part of it, or what takes clicks for it.
func _gets_clicks(node: Node) -> bool:
	if _is_behind_a_window(node):
		return false
	if node is BaseButton:
		return GoblinButtons.hovered(_root) == node
	if _under == null or _under == node or node.is_ancestor_of(_under):
		return true
	return _lets_through_to(node) if node is not Control else _takes_clicks_for(node)


## A control that lies over the world, and listens, may be how the game picks things.
func _lets_through_to(thing: Node) -> bool:
	if _under is BaseButton:
		return false
	# _input hears of a click before any control can stop it.
	if thing.is_processing_input() and thing.can_process():
		return true
	if _under.mouse_filter != Control.MOUSE_FILTER_STOP or GoblinTargets._listens(_under):
		return true
	# A bare control hides nothing, and a game that asks where the pointer is needs no event.
	var is_bare: bool = _under.get_class() == "Control" and not _under.has_method("_draw")
	return is_bare and not ([thing] + thing.find_children("*", "", true, false)).any(_awaits_events)


static func _awaits_events(node: Node) -> bool:
	return node.is_processing_unhandled_input() or GoblinTargets._listens(node)


func _takes_clicks_for(control: Control) -> bool:
	if _under.is_ancestor_of(control):
		return true
	if _role_of(control) in ["card", "field"] or not _under.get_parent().is_ancestor_of(control):
		return false
	# A card's text lies beside the button that takes the card's clicks.
	return _under is BaseButton or GoblinTargets._listens(_under) or control.is_greater_than(_under)


func _is_behind_a_window(node: Node) -> bool:
	for window: Window in _root.get_embedded_subwindows():
		if not (GoblinTooltips.is_tooltip(window) or window.is_ancestor_of(node)):
			if window.exclusive and not window.is_ancestor_of(node.get_window()):
				return node.get_window() == _root
	return false


## Where to turn the wheel and which way, if a container has scrolled the control out of view.
func _scroll_to(control: Control) -> Array:
	var rect: Rect2 = GoblinScreen.canvas_rect(control)
	var parent: Node = control.get_parent()
	while parent is Control and parent is not ScrollContainer:
		parent = parent.get_parent()
	if parent is not ScrollContainer or not GoblinScreen.is_shown(parent):
		return []
	var frame: Rect2 = GoblinScreen.canvas_rect(parent)
	var most: Vector2 = rect.size.min(frame.size)
	if rect.intersection(frame).get_area() >= IN_VIEW_SHARE * most.x * most.y:
		return []
	var off: Vector2 = (rect.get_center() - frame.get_center()) / frame.size
	var is_further_on: bool = off[off.abs().max_axis_index()] > 0.0
	# On the bar, since a slider in the list would take the wheel for itself.
	var bar: Control = parent.get_v_scroll_bar()
	var point: Vector2 = GoblinScreen.window_rect(bar if bar.visible else parent).get_center()
	return [roundi(point.x), roundi(point.y), "wheel_down" if is_further_on else "wheel_up"]


## The tabs of a bar and the rows of a list are no nodes.
func _items_of_list(list: Control) -> Array:
	var items: Array = []
	var is_bar: bool = list is TabBar
	for index: int in list.tab_count if is_bar else list.item_count:
		var text: String = list.atr(
			list.get_tab_title(index) if is_bar else list.get_item_text(index)
		)
		if not _has_word(text) or (is_bar and list.is_tab_hidden(index)):
			continue
		var is_off: bool = list.is_tab_disabled(index) if is_bar else list.is_item_disabled(index)
		var item: Dictionary = _item(list, index, text, is_off)
		var rect: Rect2 = list.get_tab_rect(index) if is_bar else list.get_item_rect(index)
		if not is_bar:
			rect.position.y -= list.get_v_scroll_bar().value
		var frame: Rect2 = GoblinScreen.window_rect(list)
		rect = GoblinScreen.to_window(
			list.get_global_transform_with_canvas() * rect, list.get_viewport()
		)
		_place(item, rect.intersection(frame), _under == list)
		if not is_bar and not frame.has_point(rect.get_center()):
			var wheel: String = "wheel_down" if rect.position.y > frame.position.y else "wheel_up"
			item.scroll = [roundi(frame.get_center().x), roundi(frame.get_center().y), wheel]
		items.append(item)
	return items


## A menu does not say where its rows are. But for plain separators, they are equally high.
func _items_of_menu(menu: PopupMenu) -> Array:
	var items: Array = []
	var is_line: Callable = func(index: int) -> bool:
		return menu.is_item_separator(index) and menu.get_item_text(index).is_empty()
	var lines: int = range(menu.item_count).filter(is_line).size()
	var line_px: float = menu.get_theme_constant("v_separation")
	line_px += menu.get_theme_stylebox("separator").get_minimum_size().y
	var panel: StyleBox = menu.get_theme_stylebox("panel")
	var inner: Vector2 = menu.get_contents_minimum_size() - panel.get_minimum_size()
	var row_px: float = (inner.y - lines * line_px) / maxi(1, menu.item_count - lines)
	var corner: Vector2 = Vector2(menu.position) + panel.get_offset()
	# Where the rows of a menu that scrolls are is not known.
	for index: int in menu.item_count if inner.y <= menu.size.y else 0:
		var text: String = menu.atr(menu.get_item_text(index))
		if _has_word(text):
			var item: Dictionary = _item(menu, index, text, menu.is_item_disabled(index))
			var rect: Rect2 = _root.get_final_transform() * Rect2(corner, Vector2(inner.x, row_px))
			_place(item, rect, _under != null and menu.is_ancestor_of(_under))
			items.append(item)
		corner.y += line_px if is_line.call(index) else row_px
	return items


static func _item(list: Node, index: int, text: String, is_disabled: bool) -> Dictionary:
	var path: String = "%s:%d" % [list.get_path(), index]
	return {"path": path, "role": "button", "text": text, "is_disabled": is_disabled}


static func _is_hidden(node: Node) -> bool:
	if node is Window:
		return not node.visible or GoblinTooltips.is_tooltip(node)
	return (node is CanvasItem or node is Node3D or node is CanvasLayer) and not node.visible


static func _role_of(node: Node) -> String:
	if node is BaseButton:
		return "button"
	if node is LineEdit or node is TextEdit:
		return "field"
	if node is Control and node.mouse_filter == Control.MOUSE_FILTER_IGNORE:
		return "text" if _text_of(node) else "other"
	if node is Slider or GoblinTargets._listens(node):
		return "card"
	return "text" if _text_of(node) else "other"


static func _text_of(node: Node) -> String:
	if node is BaseButton:
		return GoblinButtons.caption(node)
	if node is LineEdit or node is TextEdit:
		return node.text
	if node is Label or node is RichTextLabel or node is Label3D:
		return GoblinScreen.text_of(node)
	return ""


## Its classes, its scene, its groups, and the words that it shows only at times.
static func _names_of(node: Node) -> PackedStringArray:
	var names: PackedStringArray = []
	var script: Script = node.get_script()
	if script and not script.is_built_in():
		names.append(script.resource_path.get_file().get_basename())
	while script:
		if script.get_global_name():
			names.append(script.get_global_name())
		script = script.get_base_script()
	if node.scene_file_path:
		names.append(node.scene_file_path.get_file().get_basename())
	for group: StringName in node.get_groups():
		if not group.begins_with("_"):
			names.append(group)
	if node is Control and node.tooltip_text:
		names.append(node.atr(node.tooltip_text))
	if (node is LineEdit or node is TextEdit) and node.placeholder_text:
		names.append(node.atr(node.placeholder_text))
	return names


## The control itself, or the one button within it, which takes the clicks of many a card.
static func _body_of(control: Control) -> Control:
	if _role_of(control) in ["button", "field", "text"]:
		return control
	var buttons: Array[Node] = control.find_children("*", "BaseButton", true, false)
	buttons = buttons.filter(GoblinScreen.is_shown)
	return buttons[0] if buttons.size() == 1 else control


## Its collision shape, since a figure's origin is often at its feet, where it is hard to hit.
static func _middle_of(node: Node) -> Node:
	for child: Node in node.get_children():
		if child is CollisionShape2D or child is CollisionShape3D:
			return child
	return node


static func _control_under(viewport: Viewport) -> Control:
	for window: Window in viewport.get_embedded_subwindows():
		if window.gui_get_hovered_control() and not GoblinTooltips.is_tooltip(window):
			return _control_under(window)
	var control: Control = viewport.gui_get_hovered_control()
	if control is SubViewportContainer and control.get_child_count():
		if control.get_child(0) is Viewport:
			return _control_under(control.get_child(0))
	return control
