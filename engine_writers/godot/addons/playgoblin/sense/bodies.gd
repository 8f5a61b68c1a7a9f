extends RefCounted
## Describes the bodies that could be the player.

const GoblinCensus := preload("census.gd")
const GoblinScripts := preload("scripts.gd")
const GoblinSpace := preload("space.gd")

const MAX_LISTED: int = 60


## The likeliest first.
static func candidates(census: GoblinCensus) -> Array:
	var listed: Array = []
	for node: Node in census.bodies():
		var position: Vector3 = GoblinSpace.position_of(node)
		if position.is_finite() and node.is_visible_in_tree():
			listed.append(
				{
					"path": str(node.get_path()),
					"space": "3d" if node is Node3D else "2d",
					"pos": GoblinSpace.rounded(position),
					"heading": GoblinSpace.heading_of(node),
					"hints": _hints(node),
					"order": listed.size()
				}
			)
	listed.sort_custom(
		func(a: Dictionary, b: Dictionary) -> bool:
			return [-a.hints.size(), a.order] < [-b.hints.size(), b.order]
	)
	return listed.slice(0, MAX_LISTED)


## The space, and where the body has collision shapes, their size and the offset of their base.
static func measure(node: Node) -> Dictionary:
	var description: Dictionary = {"space": "3d" if node is Node3D else "2d"}
	var boxes: Array[AABB] = []
	if node is PhysicsBody2D or node is PhysicsBody3D:
		for shape_owner: int in node.get_shape_owners():
			if not node.is_shape_owner_disabled(shape_owner):
				for i: int in node.shape_owner_get_shape_count(shape_owner):
					boxes.append(_shape_box(node, shape_owner, i))
	if boxes:
		var box: AABB = boxes.reduce(func(a: AABB, b: AABB) -> AABB: return a.merge(b))
		var base: Vector3 = box.get_center() - Vector3(0.0, box.size.y / 2.0, 0.0)
		description.size = GoblinSpace.rounded(box.size)
		description.feet = GoblinSpace.rounded(base)
	return description


## Relative to the body's origin, and as if it were not turned.
static func _shape_box(node: Node, shape_owner: int, index: int) -> AABB:
	var shape: Resource = node.shape_owner_get_shape(shape_owner, index)
	if node is Node3D:
		var scaled: Transform3D = Transform3D.IDENTITY.scaled(node.global_basis.get_scale().abs())
		return (
			scaled * node.shape_owner_get_transform(shape_owner) * shape.get_debug_mesh().get_aabb()
		)
	var flat: Transform2D = Transform2D.IDENTITY.scaled(node.global_scale.abs())
	var rect: Rect2 = flat * node.shape_owner_get_transform(shape_owner) * shape.get_rect()
	return AABB(GoblinSpace.from_pixels(rect.position), GoblinSpace.from_pixels(rect.size)).abs()


static func _hints(node: Node) -> Array[String]:
	var hints: Array[String] = []
	if node is CharacterBody2D or node is CharacterBody3D:
		hints.append("character")
	if node is PhysicsBody2D or node is PhysicsBody3D:
		hints.append("solid")
	if GoblinScripts.reads_input(node):
		hints.append("reads_input")
	if (String(node.name) + str(node.get_groups())).containsn("player"):
		hints.append("named")
	var viewport: Viewport = node.get_viewport()
	var camera: Node = viewport.get_camera_3d() if node is Node3D else viewport.get_camera_2d()
	if camera and node.is_ancestor_of(camera):
		hints.append("camera")
	return hints
