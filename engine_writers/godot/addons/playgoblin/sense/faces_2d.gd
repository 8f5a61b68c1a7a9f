extends RefCounted
## What is drawn in a 2D scene's world: the top edges in a column, and the bounds of it all.

const GoblinCensus := preload("census.gd")
const GoblinSpace := preload("space.gd")

const PICTURE_CLASSES: PackedStringArray = [
	"Sprite2D", "Polygon2D", "ColorRect", "NinePatchRect", "TextureRect"
]

var layers: Array = []
## Each piece: node, its rectangle in the world, and its shape.
var pieces: Array[Dictionary] = []
var _is_endless: bool
var _root: Node


func _init(root: Node) -> void:
	_root = root
	layers = root.find_children("*", "TileMapLayer", true, false).filter(_is_scenery)
	layers += root.find_children("*", "TileMap", true, false).filter(_is_scenery)
	_is_endless = ["Parallax2D", "ParallaxBackground"].any(
		func(type: String) -> bool: return not root.find_children("*", type, true, false).is_empty()
	)
	for type: String in PICTURE_CLASSES:
		for node: CanvasItem in root.find_children("*", type, true, false).filter(_is_scenery):
			var look: Array = [
				node.get("texture"), node.get("region_rect"), node.get("frame"), node.get("color")
			]
			var shape: int = hash([look, node.modulate, node.z_index])
			pieces.append(
				{"node": node, "rect": node.get_global_transform() * _rect_of(node), "shape": shape}
			)


## Each face is [height, shape, paint, collides].
## An atlas holds water as well as rock, so there is no paint.
func in_column(x: float, _z: float) -> Array:
	var faces: Array = []
	var pixel: float = x * GoblinSpace.PX_PER_M
	var crossed: Array = pieces.filter(
		func(piece: Dictionary) -> bool:
			return (
				piece.rect.position.x <= pixel
				and pixel < piece.rect.end.x
				and GoblinCensus.is_drawn(piece.node)
			)
	)
	for piece: Dictionary in crossed:
		var above: Vector2 = Vector2(pixel, piece.rect.position.y - 1.0)
		var buried: bool = crossed.any(
			func(other: Dictionary) -> bool:
				return other.shape == piece.shape and other.rect.has_point(above)
		)
		if not buried:
			faces.append([-piece.rect.position.y / GoblinSpace.PX_PER_M, piece.shape, 0, null])
	for layer: Node2D in layers.filter(GoblinCensus.is_drawn):
		for index: int in layer.get_layers_count() if layer is TileMap else 1:
			_add_tile_tops(layer, index, pixel, faces)
	return faces


## Lowest x and y, then highest, in metres. Empty where the world has no edge.
func bounds() -> Array:
	var rects: Array = pieces.map(func(piece: Dictionary) -> Rect2: return piece.rect)
	for layer: Node2D in layers.filter(GoblinCensus.is_drawn):
		if layer.tile_set and layer.tile_set.tile_shape != TileSet.TILE_SHAPE_SQUARE:
			return []
		if layer.tile_set and layer.get_used_rect().has_area():
			var scale: Transform2D = Transform2D.IDENTITY.scaled(layer.tile_set.tile_size)
			rects.append(layer.global_transform * scale * Rect2(layer.get_used_rect()))
	if _is_endless or rects.is_empty():
		return []
	# With no camera, the window's own colour is the level's ground.
	var window: Viewport = _root.get_viewport()
	if window.get_camera_2d() == null:
		rects.append(window.canvas_transform.affine_inverse() * window.get_visible_rect())
	var all: Rect2 = rects.reduce(func(a: Rect2, b: Rect2) -> Rect2: return a.merge(b))
	var corners: Array = [all.position.x, -all.end.y, all.end.x, -all.position.y]
	return corners.map(func(pixels: float) -> float: return pixels / GoblinSpace.PX_PER_M)


func _add_tile_tops(layer: Node2D, index: int, pixel: float, faces: Array) -> void:
	if layer.tile_set == null:
		return
	var used: Rect2i = layer.get_used_rect()
	var column: int = layer.local_to_map(layer.to_local(Vector2(pixel, 0.0))).x
	var covered: bool = false
	for row: int in (
		range(used.position.y, used.end.y)
		if column >= used.position.x and column < used.end.x
		else []
	):
		var args: Array = (
			[index, Vector2i(column, row)] if layer is TileMap else [Vector2i(column, row)]
		)
		var source: int = layer.callv("get_cell_source_id", args)
		if source >= 0 and not covered:
			var top: Vector2 = (
				layer.map_to_local(args[-1]) - Vector2(0.0, layer.tile_set.tile_size.y / 2.0)
			)
			var tile: Array = [source, layer.callv("get_cell_atlas_coords", args), index]
			var shape: int = hash(
				[tile, layer.tile_set, layer.modulate, layer.self_modulate, layer.z_index]
			)
			faces.append(
				[GoblinSpace.from_pixels(layer.to_global(top)).y, shape, 0, _collides(layer, args)]
			)
		covered = source >= 0


## A slope or a half tile is solid well below the top of its cell.
func _collides(layer: Node2D, args: Array) -> bool:
	var tile: TileData = layer.callv("get_cell_tile_data", args)
	if tile == null:
		return true
	if layer is TileMapLayer and not layer.collision_enabled:
		return false
	return range(layer.tile_set.get_physics_layers_count()).any(tile.get_collision_polygons_count)


func _rect_of(node: CanvasItem) -> Rect2:
	if node is Sprite2D:
		return node.get_rect()
	if node is Control:
		return Rect2(Vector2.ZERO, node.size)
	var rect: Rect2 = Rect2(node.polygon[0], Vector2.ZERO) if node.polygon else Rect2()
	for point: Vector2 in node.polygon:
		rect = rect.expand(point)
	return rect


func _is_scenery(node: Node) -> bool:
	while node is CanvasItem or (node != null and node.get_class() == "Node"):
		if node is Parallax2D or (node is CollisionObject2D and node.get_class() != "StaticBody2D"):
			return false
		node = node.get_parent()
	return node is not CanvasLayer
