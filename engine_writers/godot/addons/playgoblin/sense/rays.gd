extends RefCounted
## Casts rays at what would stop the player, passing through bodies that move by themselves.

const GoblinSpace := preload("space.gd")

## Whole numbers are far quicker to write as JSON.
const MISS: int = -1
const MAX_ONE_WAY_PASSES: int = 4


## [param rays] has six numbers a ray: from and to. With [param from_inside], a ray that starts in
## a solid hits at distance 0; without, it ignores that solid.
static func cast(body: Node, others: Array, rays: Array, from_inside: bool) -> Dictionary:
	var query: RefCounted = _query(body, others)
	query.hit_from_inside = from_inside
	var world: Object = _world(body)
	var distances: Array = []
	var ups: Array = []
	var moving: PackedInt32Array = []
	for i: int in range(0, rays.size(), 6):
		var from: Vector3 = GoblinSpace.vector(rays, i)
		var hit: Dictionary = _cast(world, query, from, GoblinSpace.vector(rays, i + 3))
		if hit and (hit.collider is AnimatableBody2D or hit.collider is AnimatableBody3D):
			moving.append(distances.size())
		distances.append(snappedf(from.distance_to(hit.position), 0.001) if hit else MISS)
		ups.append(snappedf(hit.normal.y, 0.01) if hit else 0)
	return {"distance": distances, "up": ups, "moving": moving}


static func stands_on_something(body: Node, description: Dictionary) -> bool:
	if not description.has("size"):
		return true
	var feet: Vector3 = GoblinSpace.position_of(body) + GoblinSpace.vector(description.feet)
	var reach: Vector3 = Vector3.UP * description.size[1] * 0.2
	return not _cast(_world(body), _query(body, [body]), feet + reach, feet - reach).is_empty()


static func _world(body: Node) -> Object:
	return (body.get_world_3d() if body is Node3D else body.get_world_2d()).direct_space_state


static func _query(body: Node, others: Array) -> RefCounted:
	var query: RefCounted
	if body is Node3D:
		query = PhysicsRayQueryParameters3D.new()
	else:
		query = PhysicsRayQueryParameters2D.new()
	var passed: Array[RID] = []
	for other: Node in others:
		if other is PhysicsBody2D or other is PhysicsBody3D:
			passed.append(other.get_rid())
	query.exclude = passed
	if body is PhysicsBody2D or body is PhysicsBody3D:
		query.collision_mask = body.collision_mask
	return query


static func _cast(world: Object, query: RefCounted, from: Vector3, to: Vector3) -> Dictionary:
	if query is PhysicsRayQueryParameters3D:
		query.from = from
		query.to = to
		return world.intersect_ray(query)
	query.from = GoblinSpace.to_pixels(from)
	query.to = GoblinSpace.to_pixels(to)
	var hit: Dictionary = world.intersect_ray(query)
	if hit.is_empty():
		return hit
	var from_inside: bool = query.hit_from_inside
	var falling: bool = to.y - from.y < -absf(to.x - from.x)
	for _pass: int in MAX_ONE_WAY_PASSES:
		if falling or hit.is_empty() or not _is_one_way(hit):
			break
		query.from = hit.position.move_toward(query.to, 0.5)
		query.hit_from_inside = false
		hit = world.intersect_ray(query)
	query.hit_from_inside = from_inside
	if hit.is_empty():
		return hit
	return {
		"collider": hit.collider,
		"position": GoblinSpace.from_pixels(hit.position),
		"normal": Vector3(hit.normal.x, -hit.normal.y, 0.0)
	}


static func _is_one_way(hit: Dictionary) -> bool:
	var collider: Object = hit.collider
	if collider is CollisionObject2D:
		return collider.is_shape_owner_one_way_collision_enabled(
			collider.shape_find_owner(hit.shape)
		)
	if collider is TileMapLayer:
		var cell: Vector2i = collider.local_to_map(collider.to_local(hit.position - hit.normal))
		var tile: TileData = collider.get_cell_tile_data(cell)
		for layer: int in collider.tile_set.get_physics_layers_count() if tile else 0:
			if (
				tile.get_collision_polygons_count(layer)
				and tile.is_collision_polygon_one_way(layer, 0)
			):
				return true
	return false
