extends RefCounted
## What is worth pointing at or walking up to, besides buttons.

const GoblinCensus := preload("census.gd")
const GoblinScreen := preload("screen.gd")
const GoblinSnapshot := preload("snapshot.gd")
const GoblinSpace := preload("space.gd")

const MAX_OF_A_KIND: int = 15
const MAX_FLAGS: int = 6
const MAX_KINDS_KEPT: int = 10000
const THING_PX: float = 12.0
const POINTER_SIGNALS: Array[StringName] = ["gui_input", "input_event", "mouse_entered"]
const POINTER_METHODS: Array[StringName] = [
	"_gui_input", "_input_event", "_get_drag_data", "_can_drop_data", "_mouse_enter"
]

## By node.
static var _kinds: Dictionary[int, String] = {}


static func describe(census: GoblinCensus, root: Window, player: Node) -> Array:
	var targets: Array = []
	for control: Control in census.controls():
		if not control.is_visible_in_tree():
			continue
		if control.get_mouse_filter() == Control.MOUSE_FILTER_IGNORE or control is BaseButton:
			continue
		var role: String = _role_of(control)
		if role and GoblinScreen.is_shown(control):
			targets.append(_of_interface(control, role, GoblinScreen.window_rect(control)))
	for window: Window in root.get_embedded_subwindows():
		if window is PopupMenu:
			var rect: Rect2 = root.get_final_transform() * Rect2(window.position, window.size)
			targets.append(_of_interface(window, "list", rect))
		elif not window.borderless:
			var cross: Rect2 = root.get_final_transform() * _close_box(window)
			targets.append(_of_interface(window, "card", cross))
	return targets + _things(census, root, player)


## Only a few of each kind, so that a swarm of bullets does not hide the one door.
static func _things(census: GoblinCensus, root: Window, player: Node) -> Array:
	var things: Array = []
	var counts: Dictionary[String, int] = {}
	var listens: Dictionary[String, bool] = {}
	for node: Node in census.areas() + census.bodies() + ([] if player else census.markers()):
		if not node.is_visible_in_tree() or (player and _belongs_to(node, player)):
			continue
		var kind: String = _kind_of(node)
		if not listens.has(kind):
			listens[kind] = _listens(node)
		var is_card: bool = listens[kind]
		if is_card:
			kind += flags_of(node)
		var count: int = counts.get(kind, 0)
		if count >= MAX_OF_A_KIND:
			continue
		var thing: Dictionary = _thing(node, kind, is_card, root)
		# With no player to walk there, a card that is out of sight is of no use.
		if thing and (player != null or not is_card or thing.has("rect")):
			counts[kind] = count + 1
			things.append(thing)
	return things


static func _belongs_to(node: Node, player: Node) -> bool:
	return node == player or player.is_ancestor_of(node) or node.is_ancestor_of(player)


## The cross in a window's title bar, which is no node.
static func _close_box(window: Window) -> Rect2:
	var across: int = window.size.x - window.get_theme_constant("close_h_offset")
	var corner: Vector2i = Vector2i(across, -window.get_theme_constant("close_v_offset"))
	return Rect2(window.position + corner, window.get_theme_icon("close").get_size())


static func _role_of(control: Control) -> String:
	if control is Slider or control is ScrollBar or control is SpinBox:
		return "slider"
	if control is TabBar or control is ItemList or control is Tree:
		return "list"
	if control is LineEdit or control is TextEdit:
		return "text" if control.editable else ""
	return "card" if _listens(control) else ""


## The engine's own containers listen too, so only the game's scripts count.
static func _listens(node: Node) -> bool:
	if node.get_script():
		for method: StringName in POINTER_METHODS:
			if node.has_method(method):
				return true
	for signal_name: StringName in POINTER_SIGNALS:
		if node.has_signal(signal_name) and node.has_connections(signal_name):
			for connection: Dictionary in node.get_signal_connection_list(signal_name):
				var listener: Object = connection.callable.get_object()
				if listener is GDScript or (listener != null and listener.get_script() != null):
					return true
	return false


static func _thing(node: Node, kind: String, is_card: bool, root: Window) -> Dictionary:
	var middle: Node = node
	for child: Node in node.get_children():
		if child is CollisionShape2D or child is CollisionShape3D:
			middle = child
			break
	var position: Vector3 = GoblinSpace.position_of(middle)
	if not position.is_finite():
		return {}
	var role: String = "card"
	if not is_card:
		role = "body" if node is PhysicsBody2D or node is PhysicsBody3D else "area"
	var point: Vector2 = _in_window(middle)
	var is_in_sight: bool = Rect2(Vector2.ZERO, root.get_size()).grow(-1.0).has_point(point)
	var rect: Rect2 = Rect2(point, Vector2.ZERO).grow(THING_PX / 2.0) if is_in_sight else Rect2()
	var thing: Dictionary = _target(node, kind, role, rect)
	thing["pos"] = GoblinSpace.rounded(position)
	return thing


static func _in_window(node: Node) -> Vector2:
	var viewport: Viewport = node.get_viewport()
	var point: Vector2 = Vector2.INF
	if node is Node2D:
		point = node.get_global_transform_with_canvas().origin
	elif viewport.get_camera_3d():
		if viewport.get_camera_3d().is_position_in_frustum(node.global_position):
			point = viewport.get_camera_3d().unproject_position(node.global_position)
	return GoblinScreen.to_window(Rect2(point, Vector2.ZERO), viewport).position


static func _of_interface(node: Node, role: String, rect: Rect2) -> Dictionary:
	return _target(node, _kind_of(node) + (flags_of(node) if role == "card" else ""), role, rect)


static func _target(node: Node, kind: String, role: String, rect: Rect2) -> Dictionary:
	var target: Dictionary = {"path": str(node.get_path()), "kind": kind, "role": role}
	if rect.has_area():
		var box: Rect2i = Rect2i(rect)
		target.rect = [box.position.x, box.position.y, box.size.x, box.size.y]
	return target


## The same for every copy of one thing.
static func _kind_of(node: Node) -> String:
	var id: int = node.get_instance_id()
	if not _kinds.has(id):
		if _kinds.size() >= MAX_KINDS_KEPT:
			_kinds.clear()
		_kinds[id] = _describe_kind(node)
	return _kinds[id]


static func _describe_kind(node: Node) -> String:
	if node.scene_file_path or node.owner == null:
		var script: Script = node.get_script()
		return node.scene_file_path + (script.resource_path if script else node.get_class())
	return "%s:%s" % [node.owner.scene_file_path, node.name.rstrip("0123456789")]


## Its script's yes-or-no variables, which set an open room or a playable card apart from the rest.
static func flags_of(node: Node) -> String:
	var flags: String = " "
	var holder: Node = node if node.get_script() else node.get_parent()
	for variable: StringName in GoblinSnapshot.variable_names(holder):
		var value: Variant = holder.get(variable)
		if typeof(value) == TYPE_BOOL:
			flags += "1" if value else "0"
	return flags.left(1 + MAX_FLAGS)
