extends RefCounted
## The upward faces that are drawn in a column of a 3D scene, whether or not they are solid.

const GoblinCensus := preload("census.gd")

const BUCKET_M: float = 4.0
const MAX_BUCKETS: int = 400
const FLAT_UP: float = 0.9
const MAX_HITS: int = 8

## Each piece: node, its transform inside the node, triangles, their corners, shape and paint.
var pieces: Array[Dictionary] = []

var _buckets: Dictionary[Vector2i, Array] = {}
var _large: Array[Dictionary] = []
var _triangles: Dictionary[Mesh, Array] = {}


func _init(root: Node) -> void:
	for node: MeshInstance3D in root.find_children("*", "MeshInstance3D", true, false):
		if node.mesh and node.mesh.get_surface_count() and _is_scenery(node):
			_add(node, Transform3D.IDENTITY, node.mesh, node.get_active_material(0))
	for type: String in ["GridMap", "CSGShape3D"]:
		for node: Node3D in root.find_children("*", type, true, false):
			var pairs: Array = node.get_meshes() if _is_scenery(node) else []
			for i: int in range(0, pairs.size(), 2):
				if pairs[i + 1].get_surface_count():
					_add(node, pairs[i], pairs[i + 1], pairs[i + 1].surface_get_material(0))


## Each face is [height, shape, paint, collides]. Only rays can tell the last.
func in_column(x: float, z: float) -> Array:
	var faces: Array = []
	for piece: Dictionary in (
		_buckets.get(Vector2i(floori(x / BUCKET_M), floori(z / BUCKET_M)), []) + _large
	):
		var box: AABB = piece.box
		if box.has_point(Vector3(x, box.get_center().y, z)) and GoblinCensus.is_drawn(piece.node):
			_add_hits(
				piece, Vector3(x, box.end.y + 0.1, z), Vector3(x, box.position.y - 0.1, z), faces
			)
	return faces


func _add_hits(piece: Dictionary, from: Vector3, to: Vector3, faces: Array) -> void:
	var transform: Transform3D = piece.node.global_transform * piece.inside
	if is_zero_approx(transform.basis.determinant()):
		return
	var inverse: Transform3D = transform.affine_inverse()
	# One hit is enough for a piece too low to hold two storeys.
	for _hit: int in MAX_HITS if from.y - to.y > 3.0 else 1:
		var hit: Dictionary = piece.triangles.intersect_segment(inverse * from, inverse * to)
		if hit.is_empty():
			return
		var corners: PackedVector3Array = (
			transform * piece.corners.slice(hit.face_index * 3, hit.face_index * 3 + 3)
		)
		from.y = (transform * hit.position).y
		if Plane(corners[0], corners[1], corners[2]).normal.y > FLAT_UP:
			faces.append([snappedf(from.y, 0.01), piece.shape, piece.paint, null])
		from.y -= 0.02


func _add(node: Node3D, inside: Transform3D, mesh: Mesh, material: Material) -> void:
	if not _triangles.has(mesh):
		var triangles: TriangleMesh = mesh.generate_triangle_mesh()
		_triangles[mesh] = [triangles, triangles.get_faces()] if triangles else []
	var see_through: bool = material is BaseMaterial3D and material.transparency != 0
	if see_through or _triangles[mesh].is_empty():
		return
	var box: AABB = (node.global_transform * inside * mesh.get_aabb()).grow(0.001)
	var paint: int = hash(material.get_instance_id()) if material else 0
	var piece: Dictionary = {
		"node": node,
		"inside": inside,
		"box": box,
		"triangles": _triangles[mesh][0],
		"corners": _triangles[mesh][1],
		"shape": hash([mesh.get_instance_id(), paint]),
		"material": material,
		"paint": paint
	}
	pieces.append(piece)
	if (box.size.x / BUCKET_M + 1.0) * (box.size.z / BUCKET_M + 1.0) > MAX_BUCKETS:
		_large.append(piece)
		return
	for i: int in range(floori(box.position.x / BUCKET_M), floori(box.end.x / BUCKET_M) + 1):
		for j: int in range(floori(box.position.z / BUCKET_M), floori(box.end.z / BUCKET_M) + 1):
			_buckets.get_or_add(Vector2i(i, j), []).append(piece)


func _is_scenery(node: Node) -> bool:
	while node:
		if node is CollisionObject3D and node.get_class() != "StaticBody3D":
			return false
		node = node.get_parent()
	return true
