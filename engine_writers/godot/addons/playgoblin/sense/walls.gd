extends RefCounted
## The pieces of scenery that may be walls, each with a number that those which look alike share.

const GoblinCensus := preload("census.gd")
const GoblinFaces2D := preload("faces_2d.gd")
const GoblinFaces3D := preload("faces_3d.gd")
const GoblinSpace := preload("space.gd")
const GoblinTargets := preload("targets.gd")
const GoblinTileLooks := preload("tile_looks.gd")

const MAX_WALLS: int = 2000

var _walls: Array[Dictionary] = []


## The nearest come first.
func describe(root: Window, player: Node) -> Array:
	if player is Node3D:
		for piece: Dictionary in GoblinFaces3D.new(root).pieces:
			_add_mesh(piece)
	else:
		var scenery: GoblinFaces2D = GoblinFaces2D.new(root)
		for piece: Dictionary in scenery.pieces:
			_add_picture(piece)
		var layers: Array = scenery.layers.filter(
			func(layer: Node) -> bool: return layer is TileMapLayer and GoblinCensus.is_drawn(layer)
		)
		for layer: TileMapLayer in layers:
			_add_tiles(layer, layers.filter(_is_drawn_over.bind(layer)))
		for body: StaticBody2D in root.find_children("*", "StaticBody2D", true, false):
			_add_self_drawn(body)
	var here: Vector3 = GoblinSpace.position_of(player)
	var order: Array[Vector2] = []
	for index: int in _walls.size():
		order.append(Vector2(here.distance_to(GoblinSpace.vector(_walls[index].pos)), index))
	order.sort()
	return order.slice(0, MAX_WALLS).map(
		func(one: Vector2) -> Dictionary: return _walls[int(one.y)]
	)


func _add_mesh(piece: Dictionary) -> void:
	var node: Node3D = piece.node
	# Plain boxes of one material are alike at any size. Models may all share one picture.
	var is_plain: bool = (
		node.get("mesh") is BoxMesh
		or (node is CSGBox3D and not node.find_children("*", "CSGShape3D"))
	)
	var material: Material = piece.material
	var paint: Variant = piece.paint
	if material is BaseMaterial3D:
		paint = [material.albedo_color, material.albedo_texture]
	if GoblinCensus.is_drawn(node):
		_add(_path_of(node), paint if is_plain else piece.shape, piece.box, null)


func _add_picture(piece: Dictionary) -> void:
	var node: CanvasItem = piece.node
	var middle: Vector2 = node.get_global_transform().affine_inverse() * piece.rect.get_center()
	var is_hollow: bool = (
		node is Polygon2D and not Geometry2D.is_point_in_polygon(middle, node.polygon)
	)
	if GoblinCensus.is_drawn(node) and not is_hollow:
		_add(_path_of(node), [piece.shape, _tint_of(node)], _box_of(piece.rect), null)


func _add_self_drawn(body: StaticBody2D) -> void:
	if not (body.has_method("_draw") and GoblinCensus.is_drawn(body)):
		return
	var look: Array = [body.get_script(), GoblinTargets.flags_of(body), _tint_of(body)]
	for child: Node in body.get_children():
		if child is CollisionShape2D and child.shape:
			var rect: Rect2 = child.global_transform * child.shape.get_rect()
			_add(str(body.get_path()), look, _box_of(rect), null)


## Only the looks that have both solid tiles and others, since a map has thousands.
func _add_tiles(layer: TileMapLayer, above: Array) -> void:
	if layer.tile_set == null or not layer.collision_enabled:
		return
	var size: Vector2 = layer.tile_set.tile_size
	for cells: Dictionary in GoblinTileLooks.mixed(layer):
		var look: Array = [layer, cells.keys()[0]]
		for cell: Vector2i in cells:
			var rect: Rect2 = (
				layer.global_transform * Rect2(layer.map_to_local(cell) - size / 2.0, size)
			)
			# Stairs and bridges are laid over walls that have been opened for them.
			if cells[cell] or not above.any(_has_tile_at.bind(rect.get_center())):
				_add(str(layer.get_path()), look, _box_of(rect), cells[cell])


func _is_drawn_over(one: TileMapLayer, other: TileMapLayer) -> bool:
	return (
		one.is_greater_than(other) if one.z_index == other.z_index else one.z_index > other.z_index
	)


func _has_tile_at(layer: TileMapLayer, place: Vector2) -> bool:
	return (
		layer.tile_set and layer.get_cell_source_id(layer.local_to_map(layer.to_local(place))) >= 0
	)


func _add(path: String, look: Variant, box: AABB, collides: Variant) -> void:
	if box.is_finite():
		var pos: Array = GoblinSpace.rounded(box.get_center())
		var size: Array = GoblinSpace.rounded(box.size)
		_walls.append(
			{"path": path, "look": hash(look), "pos": pos, "size": size, "collides": collides}
		)


## A picture goes by the name of its body.
func _path_of(node: Node) -> String:
	var parent: Node = node.get_parent()
	return str((parent if parent is StaticBody2D or parent is StaticBody3D else node).get_path())


func _box_of(rect: Rect2) -> AABB:
	return AABB(GoblinSpace.from_pixels(rect.position), GoblinSpace.from_pixels(rect.size)).abs()


## A background is often made of the same pieces, dimmed.
func _tint_of(item: CanvasItem) -> Color:
	var tint: Color = item.self_modulate
	var node: Node = item
	while node is CanvasItem:
		tint *= node.modulate
		node = node.get_parent()
	return tint
