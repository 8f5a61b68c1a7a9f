extends "thing.gd"
## A node on a canvas. Even one that draws nothing hands its place, tint and order down.

const GoblinThing2D := preload("thing_2d.gd")
const GoblinThemes := preload("themes.gd")

const PLACE: Array = ["position", "rotation", "scale"]
const LOOK: Array = ["colour", "order", "layer", "y_sorted", "behind_parent", "material", "size"]

## Null unless its parent is on the canvas too. A parent is read before its children.
var parent: GoblinThing2D
var transform: Transform2D
var tint: Color
var order: int
var layer: int
var material: String
var sorts_by_y: bool
var is_y_sorted: bool
## The id of its canvas, or of the node with which it is sorted by height as one.
var sorted_with: int
## What it takes up of the canvas. It has no area where that is not known.
var bounds: Rect2

var _item: CanvasItem
var _control: Control
var _is_drawn: bool
var _has_rect: bool
var _told_transform: Transform2D
var _place: Array = []
var _look: Array = []
var _covers: int = -1
var _is_themed: bool = false


func _init(item: CanvasItem, descriptions: GoblinDescriptions) -> void:
	super(item, descriptions)
	_item = item
	_control = item as Control
	_is_drawn = _kind.is_seen or (item.get_script() != null and item.has_method(&"_draw"))
	_has_rect = item is Sprite2D or item is AnimatedSprite2D
	if _control and _kind.is_seen:
		_control.theme_changed.connect(_on_theme_changed)


## Whether it matters at all.
static func may_matter(item: CanvasItem) -> bool:
	return (
		item.get_child_count(true) > 0
		or item.get_script() != null
		or GoblinKind.of(item.get_class()).is_seen
	)


func read() -> bool:
	if not _item.is_visible_in_tree():
		return false
	_inherit()
	if not (_is_drawn and _read_own()):
		return false
	var rect: Rect2 = Rect2()
	if _control:
		rect.size = _control.get_size()
		if not _is_themed:
			_is_themed = true
			news.merge(GoblinThemes.facts_of(_control, _descriptions))
	elif _has_rect:
		rect = _details.rect
	bounds = transform * rect
	if transform != _told_transform or _place.is_empty():
		_tell_place()
	var look: Array = [
		tint * _item.get_self_modulate(),
		order,
		layer,
		is_y_sorted,
		_item.is_draw_behind_parent_enabled(),
		material,
		rect.size
	]
	if look != _look:
		_tell(LOOK, look, _look)
		_look = look
	return true


## Says how many things it overlaps that only their order in the tree puts behind it.
func cover(count: int) -> void:
	if count != _covers:
		_covers = count
		news.covers = count


func forget() -> void:
	super()
	_place = []
	_look = []
	_covers = -1
	_is_themed = false


## Asking the engine for a global transform would make it send notifications that it now saves.
func _inherit() -> void:
	transform = _item.get_transform()
	tint = _item.get_modulate()
	order = _item.get_z_index()
	sorts_by_y = _item.is_y_sort_enabled()
	var own_material: Material = _item.get_material()
	material = _descriptions.of(own_material) if own_material else ""
	if parent == null or _item.is_set_as_top_level():
		var canvas: CanvasLayer = _item.get_canvas_layer_node()
		layer = canvas.get_layer() if canvas else 0
		sorted_with = _item.get_canvas().get_id()
		if canvas:
			transform = canvas.get_transform() * transform
		is_y_sorted = false
		return
	transform = parent.transform * transform
	tint *= parent.tint
	layer = parent.layer
	sorted_with = _item.get_instance_id() if parent.sorts_by_y else parent.sorted_with
	if _item.is_z_relative():
		order += parent.order
	if _item.get_use_parent_material():
		material = parent.material
	is_y_sorted = parent.sorts_by_y or parent.is_y_sorted


func _tell_place() -> void:
	_told_transform = transform
	var rotation: float = transform.get_rotation()
	var scale: Vector2 = transform.get_scale()
	# The engine gives a mirror image as upside down and turned round.
	if scale.y < 0.0 and transform.x.x < 0.0:
		rotation = (-transform.x).angle()
		scale = -scale
	var place: Array = [transform.origin, rotation, scale]
	_tell(PLACE, place, _place)
	_place = place


func _on_theme_changed() -> void:
	_is_themed = false
