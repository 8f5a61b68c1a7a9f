extends RefCounted
## Takes the collision out of a patch of floor, and leaves it drawn as it was.

const GoblinSpace := preload("res://.godot/playgoblin/sense/space.gd")
const PlanterPlaces := preload("places.gd")

const FINEST_M: float = 0.3


static func remove(ground: Node, places: PlanterPlaces, at: Vector3) -> void:
	if ground is TileMapLayer:
		_from_tiles(ground, at, places.half())
	elif ground is GridMap:
		_from_grid(ground, at)
	elif ground is CSGShape3D:
		var body: StaticBody3D = StaticBody3D.new()
		var collision: CollisionShape3D = CollisionShape3D.new()
		collision.shape = ground.bake_collision_shape()
		body.collision_layer = ground.collision_layer
		body.add_child(collision)
		ground.add_child(body)
		ground.use_collision = false
		_cut(collision, at, places.half())
	else:
		for collision: Node in ground.get_children():
			if collision is CollisionShape3D:
				_cut(collision, at, places.half())
			elif collision is CollisionShape2D or collision is CollisionPolygon2D:
				collision.set_deferred("disabled", true)


static func _from_tiles(layer: TileMapLayer, at: Vector3, half: float) -> void:
	var drawn: TileMapLayer = TileMapLayer.new()
	drawn.tile_set = layer.tile_set
	drawn.collision_enabled = false
	drawn.modulate = layer.modulate
	drawn.z_index = layer.z_index
	drawn.transform = layer.transform
	layer.add_sibling(drawn)
	var first: Vector2i = layer.local_to_map(
		layer.to_local(GoblinSpace.to_pixels(at + Vector3(-half, -0.1, 0.0)))
	)
	var last: Vector2i = layer.local_to_map(
		layer.to_local(GoblinSpace.to_pixels(at + Vector3(half, -0.1, 0.0)))
	)
	for x: int in range(first.x, last.x + 1):
		var cell: Vector2i = Vector2i(x, first.y)
		while layer.get_cell_source_id(cell) >= 0:
			drawn.set_cell(
				cell,
				layer.get_cell_source_id(cell),
				layer.get_cell_atlas_coords(cell),
				layer.get_cell_alternative_tile(cell)
			)
			layer.erase_cell(cell)
			cell.y += 1


static func _from_grid(grid: GridMap, at: Vector3) -> void:
	var drawn: GridMap = grid.duplicate(0)
	drawn.clear()
	drawn.collision_layer = 0
	grid.add_sibling(drawn)
	# A floor tile may lie at the bottom of the cell above its surface.
	var top: Vector3i = grid.local_to_map(grid.to_local(at + Vector3.UP * 0.1))
	var span: int = ceili(2.0 / grid.cell_size.x)
	for cell: Vector3i in grid.get_used_cells():
		var offset: Vector3i = cell - top
		if offset.y <= 0 and offset.x in range(span) and offset.z in range(span):
			drawn.set_cell_item(
				cell, grid.get_cell_item(cell), grid.get_cell_item_orientation(cell)
			)
			grid.set_cell_item(cell, GridMap.INVALID_CELL_ITEM)


static func _cut(collision: CollisionShape3D, at: Vector3, half: float) -> void:
	var corners: PackedVector3Array
	if collision.shape is ConcavePolygonShape3D:
		corners = collision.shape.get_faces()
	elif collision.shape is BoxShape3D:
		var box: BoxMesh = BoxMesh.new()
		box.size = collision.shape.size
		corners = box.get_faces()
	else:
		collision.set_deferred("disabled", true)
		return
	corners = collision.global_transform * corners
	var gap: AABB = AABB(at - Vector3(half, 100.0, half), Vector3(2.0 * half, 100.5, 2.0 * half))
	var kept: Array[Vector3] = []
	for i: int in range(0, corners.size(), 3):
		_keep_outside(gap, corners[i], corners[i + 1], corners[i + 2], kept)
	var shape: ConcavePolygonShape3D = ConcavePolygonShape3D.new()
	shape.set_faces(collision.global_transform.affine_inverse() * PackedVector3Array(kept))
	collision.set_deferred("shape", shape)


## Quarters a triangle that crosses the gap's border, until the pieces are small.
static func _keep_outside(
	gap: AABB, a: Vector3, b: Vector3, c: Vector3, kept: Array[Vector3]
) -> void:
	var box: AABB = AABB(a, Vector3.ZERO).expand(b).expand(c).grow(0.001)
	if not gap.intersects(box):
		kept.append_array([a, b, c])
	elif not gap.encloses(box) and box.get_longest_axis_size() > FINEST_M:
		var halves: Array[Vector3] = [(a + b) / 2.0, (b + c) / 2.0, (c + a) / 2.0]
		_keep_outside(gap, a, halves[0], halves[2], kept)
		_keep_outside(gap, halves[0], b, halves[1], kept)
		_keep_outside(gap, halves[2], halves[1], c, kept)
		_keep_outside(gap, halves[0], halves[1], halves[2], kept)
