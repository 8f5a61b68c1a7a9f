extends "thing.gd"
## A thing in space.

const PLACE: Array = ["position", "rotation", "scale"]

var _spatial: Node3D
var _transform: Transform3D
var _place: Array = []


func _init(its_node: Node3D, descriptions: GoblinDescriptions) -> void:
	super(its_node, descriptions)
	_spatial = its_node


func read() -> bool:
	if not (_spatial.is_visible_in_tree() and _read_own()):
		return false
	var transform: Transform3D = _spatial.get_global_transform()
	if transform != _transform or _place.is_empty():
		_transform = transform
		var basis: Basis = transform.basis
		var has_axes: bool = basis.is_finite() and basis.determinant() != 0.0
		var rotation: Vector3 = basis.orthonormalized().get_euler() if has_axes else Vector3.ZERO
		var place: Array = [transform.origin, rotation, basis.get_scale()]
		_tell(PLACE, place, _place)
		_place = place
	return true


func forget() -> void:
	super()
	_place = []
