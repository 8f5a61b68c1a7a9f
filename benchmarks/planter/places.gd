extends RefCounted
## Picks a place from the level's collision shapes alone, with no help from the pilot's map.
##
## It floods out from the spawn with steps that any player manages: one body height up, and over
## gaps as long. Points are in metres with Y up, as in the protocol.

const GoblinBodies := preload("res://.godot/playgoblin/sense/bodies.gd")
const GoblinSpace := preload("res://.godot/playgoblin/sense/space.gd")

const MAX_PLACES: int = 3000
const MAX_DROP_M: float = 6.0

var player: Node
var view: String
var width: float = 0.0
var height: float = 0.0

var _feet: Vector3
var _loose: Array[RID] = []


func _init(body: Node, seen_as: String) -> void:
	player = body
	view = seen_as
	var measured: Dictionary = GoblinBodies.measure(body)
	if measured.has("size"):
		width = measured.size[0]
		height = measured.size[1]
		_feet = (
			GoblinSpace.vector(measured.feet)
			+ Vector3.UP * (height / 2.0 if view == "top" else 0.0)
		)
	for type: String in [
		"CharacterBody2D",
		"CharacterBody3D",
		"RigidBody2D",
		"RigidBody3D",
		"AnimatableBody2D",
		"AnimatableBody3D"
	]:
		for node: Node in body.get_tree().root.find_children("*", type, true, false):
			_loose.append(node.get_rid())


func feet() -> Vector3:
	return GoblinSpace.position_of(player) + _feet


func to_protocol(point: Vector3) -> Array:
	return GoblinSpace.rounded(point)


## Half the side of a hole or a cage.
func half() -> float:
	return maxf(1.0, width)


## Returns at and ground (a node's path), or nothing.
func choose(dice: RandomNumberGenerator, over_a_drop: bool) -> Dictionary:
	if width == 0.0 or (over_a_drop and view == "top"):
		return {}
	var places: Array = _flood().filter(
		func(place: Dictionary) -> bool: return place.at.distance_to(feet()) > 3.0 + 2.0 * half()
	)
	while places:
		var place: Dictionary = places.pop_at(dice.randi() % places.size())
		if _is_roomy(place) and not (over_a_drop and _has_other_floor_close_below(place)):
			return {"at": place.at, "ground": place.ground.get_path()}
	return {}


func build_cage(parent: Node, at: Vector3) -> void:
	var inside: float = half() + width / 2.0 + 0.3
	var middle: Vector3 = at + Vector3.UP * (0.0 if view == "top" else inside - 0.5 + height / 2.0)
	for axis: int in 3 if view == "plan" else 2:
		for side: int in [-1, 1]:
			var size: Vector3 = Vector3.ONE * (2.0 * inside + height + 2.0)
			var offset: Vector3 = Vector3.ZERO
			size[axis] = 1.0
			offset[axis] = (
				side * (inside + 0.5 + (height / 2.0 if axis == 1 and view != "top" else 0.0))
			)
			_add_wall(parent, middle + offset, size)


func ray(from: Vector3, to: Vector3, also_pass: Array[RID] = []) -> Dictionary:
	var mask: int = player.collision_mask
	if view == "plan":
		var query: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(
			from, to, mask, _loose + also_pass
		)
		query.hit_from_inside = true
		return player.get_world_3d().direct_space_state.intersect_ray(query)
	var flat: PhysicsRayQueryParameters2D = PhysicsRayQueryParameters2D.create(
		GoblinSpace.to_pixels(from), GoblinSpace.to_pixels(to), mask, _loose + also_pass
	)
	flat.hit_from_inside = true
	var hit: Dictionary = player.get_world_2d().direct_space_state.intersect_ray(flat)
	if hit:
		hit.position = GoblinSpace.from_pixels(hit.position)
		hit.normal = Vector3(hit.normal.x, -hit.normal.y, 0.0)
	return hit


func _ways() -> Array[Vector3]:
	if view == "side":
		return [Vector3.LEFT, Vector3.RIGHT]
	if view == "top":
		return [Vector3.LEFT, Vector3.RIGHT, Vector3.UP, Vector3.DOWN]
	return [Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]


func _flood() -> Array:
	var step: float = maxf(0.5, width)
	var first: Dictionary = _stand(feet(), 0.3)
	var places: Array = [first] if first else []
	var seen: Dictionary[Vector3i, bool] = {}
	var next: int = 0
	while next < places.size() and places.size() < MAX_PLACES:
		var from: Vector3 = places[next].at
		next += 1
		for way: Vector3 in _ways():
			for stride: int in range(1, 2 if view == "top" else 2 + ceili(height / step)):
				var place: Dictionary = _stand(from + way * step * stride, height)
				var key: Vector3i = (
					Vector3i(((place.at - first.at) / step).round()) if place else Vector3i.ZERO
				)
				if place and not seen.has(key) and _is_open(from, place.at):
					seen[key] = true
					places.append(place)
	return places


func _stand(near: Vector3, climb: float) -> Dictionary:
	if view == "top":
		var free: bool = (
			ray(near, near + Vector3.UP * 0.01).is_empty() and near.distance_to(feet()) < 25.0
		)
		return {"at": near, "ground": player.get_parent()} if free else {}
	var hit: Dictionary = ray(near + Vector3.UP * (climb + 0.05), near + Vector3.DOWN * MAX_DROP_M)
	if (
		hit.is_empty()
		or hit.normal.y < 0.7
		or ray(hit.position + Vector3.UP * 0.1, hit.position + Vector3.UP * height)
	):
		return {}
	return {"at": hit.position, "ground": hit.collider, "rid": hit.rid}


func _is_open(from: Vector3, to: Vector3) -> bool:
	if view == "top":
		return ray(from, to).is_empty()
	var level: float = maxf(from.y, to.y) + height / 2.0
	var start: Vector3 = Vector3(from.x, level, from.z)
	return (
		ray(from + Vector3.UP * 0.1, start).is_empty()
		and ray(start, Vector3(to.x, level, to.z)).is_empty()
	)


func _is_roomy(place: Dictionary) -> bool:
	for way: Vector3 in _ways():
		var beside: Dictionary = _stand(place.at + way * half(), 0.3)
		var level: bool = beside and (view == "top" or absf(beside.at.y - place.at.y) < 0.2)
		if not level or beside.ground != place.ground or not _is_open(place.at, beside.at):
			return false
	return true


## Removing a rug from a floor makes no hole.
func _has_other_floor_close_below(place: Dictionary) -> bool:
	if place.ground is GridMap or place.ground is TileMapLayer:
		return false
	return not ray(place.at, place.at + Vector3.DOWN * 1.2 * height, [place.rid]).is_empty()


func _add_wall(parent: Node, middle: Vector3, size: Vector3) -> void:
	var wall: Node = StaticBody3D.new() if view == "plan" else StaticBody2D.new()
	var collision: Node = CollisionShape3D.new() if view == "plan" else CollisionShape2D.new()
	collision.shape = BoxShape3D.new() if view == "plan" else RectangleShape2D.new()
	collision.shape.size = size if view == "plan" else GoblinSpace.to_pixels(size).abs()
	wall.top_level = true
	wall.position = middle if view == "plan" else GoblinSpace.to_pixels(middle)
	wall.collision_layer = player.collision_mask
	wall.add_child(collision)
	parent.add_child.call_deferred(wall)
