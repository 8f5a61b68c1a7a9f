extends RefCounted
## The facts of one node that are no plain properties.

const GoblinDescriptions := preload("descriptions.gd")

const MAX_ITEMS: int = 200
## A cell of a map is saved as three integers.
const INTEGERS_A_CELL: int = 3
const TILE_DATA_HEADER_BYTES: int = 2
## In microseconds.
const CELL_WORK: float = 0.05
const ITEM_WORK: float = 0.5

## Of a sprite, in its own coordinates.
var rect: Rect2
## Adds the facts to a dictionary, and returns whether the node is in view.
var add_to: Callable

var _node: Node
var _descriptions: GoblinDescriptions
var _cells_hash: int = 0
var _tiles: String = ""
var _parameters: Array[StringName] = []


static func has_any(node: Node) -> bool:
	return not _method_for(node).is_empty()


func _init(node: Node, descriptions: GoblinDescriptions) -> void:
	_node = node
	_descriptions = descriptions
	add_to = Callable(self, _method_for(node))


static func _method_for(node: Node) -> StringName:
	var method: StringName = &""
	if node is Sprite2D or node is Sprite3D:
		method = &"_sprite"
	elif node is AnimatedSprite2D or node is AnimatedSprite3D:
		method = &"_animated_sprite"
	elif node is MeshInstance3D:
		method = &"_mesh"
	elif node is TileMapLayer or node.is_class("GridMap"):
		method = &"_map"
	elif node is Camera2D:
		method = &"_camera"
	elif node is RichTextLabel:
		method = &"_rich_text"
	elif node is ItemList or node is PopupMenu or node is TabBar or node is Tree:
		method = &"_list"
	elif node is BaseButton or node is LineEdit:
		method = &"_focus"
	elif node is AnimationPlayer:
		method = &"_animation_player"
	elif node is AnimationTree:
		method = &"_animation_tree"
	elif node is Window and node.get_parent() == null:
		method = &"_game"
	return method


func _sprite(facts: Dictionary) -> bool:
	facts.region = _node.get_region_rect() if _node.is_region_enabled() else null
	if _node is Sprite2D:
		rect = _node.get_rect()
	return true


func _animated_sprite(facts: Dictionary) -> bool:
	var frames: SpriteFrames = _node.get_sprite_frames()
	var animation: StringName = _node.get_animation()
	var frame: int = _node.get_frame()
	if not (frames and frames.has_animation(animation)):
		return false
	var image: Texture2D = frames.get_frame_texture(animation, frame)
	if image == null:
		return false
	facts.image = _descriptions.of(image)
	facts.playing = _node.is_playing()
	if frames.get_path():
		_descriptions.files[frames.get_path().get_slice("::", 0)] = true
	rect = Rect2(_node.get_offset(), image.get_size())
	if _node.is_centered():
		rect.position -= rect.size / 2.0
	return true


func _mesh(facts: Dictionary) -> bool:
	var mesh: MeshInstance3D = _node
	var surfaces: PackedStringArray = []
	for surface: int in mesh.get_surface_override_material_count():
		surfaces.append(_descriptions.of(mesh.get_surface_override_material(surface)))
	facts.surface = ", ".join(surfaces)
	return true


## The digest is a sum, since the order in which the cells were set is not seen.
func _map(facts: Dictionary) -> bool:
	var cells: PackedInt32Array
	if _node is TileMapLayer:
		cells = _node.get_tile_map_data_as_array().slice(TILE_DATA_HEADER_BYTES).to_int32_array()
	else:
		cells = _node.get(&"data").cells
	var count: int = cells.size() / INTEGERS_A_CELL
	_descriptions.work += CELL_WORK * count
	if hash(cells) != _cells_hash:
		_cells_hash = hash(cells)
		var sum: int = 0
		for at: int in range(0, cells.size(), INTEGERS_A_CELL):
			sum += hash(Vector3i(cells[at], cells[at + 1], cells[at + 2]))
		_tiles = "%d tiles, %08x" % [count, sum & 0xFFFFFFFF]
	facts.tiles = _tiles
	return count > 0


func _camera(facts: Dictionary) -> bool:
	var camera: Camera2D = _node
	facts.centre = camera.get_screen_center_position()
	return camera.is_current()


func _rich_text(facts: Dictionary) -> bool:
	var label: RichTextLabel = _node
	facts.text = label.get_parsed_text()
	facts.markup = label.get_text() if label.is_using_bbcode() and "[" in label.get_text() else ""
	return not (facts.text.is_empty() and facts.markup.is_empty())


func _list(facts: Dictionary) -> bool:
	var texts: PackedStringArray = []
	var disabled: PackedInt32Array = []
	if _node is Tree:
		var item: TreeItem = _node.get_root()
		while item and texts.size() < MAX_ITEMS:
			texts.append(" ".join(range(_node.get_columns()).map(item.get_text)))
			item = item.get_next_visible()
	else:
		var is_tabs: bool = _node is TabBar
		var count: int = _node.get_tab_count() if is_tabs else _node.get_item_count()
		for at: int in mini(count, MAX_ITEMS):
			texts.append(_node.atr(_node.get_tab_title(at) if is_tabs else _node.get_item_text(at)))
			if _node.is_tab_disabled(at) if is_tabs else _node.is_item_disabled(at):
				disabled.append(at)
	_descriptions.work += ITEM_WORK * texts.size()
	facts.text = "\n".join(texts)
	facts.disabled_items = str(disabled)
	if _node is ItemList:
		facts.value = str(_node.get_selected_items())
	return true


func _focus(facts: Dictionary) -> bool:
	facts.focused = _node.has_focus()
	return true


func _animation_player(facts: Dictionary) -> bool:
	facts.playing = _node.is_playing()
	facts.backwards = _node.get_playing_speed() < 0.0
	return true


func _animation_tree(facts: Dictionary) -> bool:
	if _node.get_tree_root() == null:
		return false
	if _parameters.is_empty():
		for property: Dictionary in _node.get_property_list():
			var is_chosen: bool = property.usage & (PROPERTY_USAGE_STORAGE | PROPERTY_USAGE_EDITOR)
			if is_chosen and property.name.begins_with("parameters/"):
				_parameters.append(StringName(property.name))
	var states: PackedStringArray = []
	for parameter: StringName in _parameters:
		var value: Variant = _node.get(parameter)
		if value is AnimationNodeStateMachinePlayback:
			states.append(value.get_current_node())
		elif typeof(value) < TYPE_RID:
			facts[String(parameter)] = value
	facts.animation = ", ".join(states)
	return true


## The main window stands for what belongs to no node.
func _game(facts: Dictionary) -> bool:
	facts.mouse_mode = ["visible", "hidden", "captured", "confined", "confined and hidden"][
		Input.get_mouse_mode()
	]
	facts.time_scale = Engine.get_time_scale()
	facts.background = RenderingServer.get_default_clear_color()
	for bus: int in AudioServer.get_bus_count():
		var volume_db: float = (
			-INF if AudioServer.is_bus_mute(bus) else AudioServer.get_bus_volume_db(bus)
		)
		facts["volume_db." + AudioServer.get_bus_name(bus)] = volume_db
	return true
