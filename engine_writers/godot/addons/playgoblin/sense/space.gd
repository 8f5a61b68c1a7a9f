extends RefCounted
## Converts between Godot's coordinates and the protocol's: metres, Y up.

const PX_PER_M: float = 32.0
const MAX_METRES: float = 1000000.0


static func position_of(node: Node) -> Vector3:
	var flat: Node2D = node as Node2D
	return from_pixels(flat.get_global_position()) if flat else node.global_position


static func from_pixels(point: Vector2) -> Vector3:
	return Vector3(point.x, -point.y, 0.0) / PX_PER_M


static func to_pixels(point: Vector3) -> Vector2:
	return Vector2(point.x, -point.y) * PX_PER_M


static func rounded(point: Vector3) -> Array:
	return [
		roundi(point.x * 1000.0) / 1000.0,
		roundi(point.y * 1000.0) / 1000.0,
		roundi(point.z * 1000.0) / 1000.0
	]


static func vector(numbers: Array, start: int = 0) -> Vector3:
	return Vector3(numbers[start], numbers[start + 1], numbers[start + 2])


## The angle from +X towards +Z of the node's right-hand side, which pitching does not disturb.
static func heading_of(node: Node) -> float:
	if node is Node3D:
		return atan2(node.global_basis.x.z, node.global_basis.x.x)
	return -node.global_rotation
