extends RefCounted
## One node that may be in view, and what the last answer said of it.

const GoblinDescriptions := preload("descriptions.gd")
const GoblinDetails := preload("details.gd")
const GoblinFacts := preload("facts.gd")
const GoblinKind := preload("kinds.gd")

## It is given one when it is first in view.
var number: int = 0
## As of the answer in which it came. It is empty while it is gone.
var path: NodePath
## The facts that have changed, and have not been sent yet.
var news: Dictionary = {}
var node: Node

var _kind: GoblinKind
var _descriptions: GoblinDescriptions
var _details: GoblinDetails
var _values: Array = []
var _more: Dictionary = {}


func _init(its_node: Node, descriptions: GoblinDescriptions) -> void:
	node = its_node
	_kind = GoblinKind.of(node.get_class())
	_descriptions = descriptions
	if GoblinDetails.has_any(node):
		_details = GoblinDetails.new(node, descriptions)


## Adds to the [member news]. Returns whether it is in view.
func read() -> bool:
	# An animation that moves nothing in view is not seen.
	var parent: Node = node.get_parent()
	if node is AnimationMixer and (parent is CanvasItem or parent is Node3D):
		return parent.is_visible_in_tree() and _read_own()
	return _read_own()


## The next reading gives all its facts.
func forget() -> void:
	path = NodePath()
	news = {}
	_values = []
	_more = {}


func _read_own() -> bool:
	var values: Array = _kind.values_of(node)
	if _kind.needed >= 0 and not values[_kind.needed]:
		return false
	for place: int in _kind.resources:
		values[place] = _descriptions.of(values[place]) if values[place] else ""
	if _kind.text >= 0 and node is not LineEdit and node is not TextEdit:
		values[_kind.text] = node.atr(values[_kind.text])
	if _details:
		var more: Dictionary = {}
		if not _details.add_to.call(more):
			return false
		if more != _more:
			_tell_more(more)
	if values != _values:
		_tell(_kind.names, values, _values)
		_values = values
	return true


func _tell(names: Array, values: Array, old: Array) -> void:
	var is_first: bool = old.is_empty()
	for index: int in values.size():
		if is_first or not is_same(values[index], old[index]):
			news[names[index]] = GoblinFacts.spelled(values[index])


func _tell_more(more: Dictionary) -> void:
	for name: String in more:
		if not (_more.has(name) and is_same(more[name], _more[name])):
			news[name] = GoblinFacts.spelled(more[name])
	_more = more
