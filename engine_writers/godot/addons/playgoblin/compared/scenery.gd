extends RefCounted
## Reads what has changed among the things in view since the last answer.

const GoblinHolder := preload("../variables/holder.gd")
const GoblinHolders := preload("../variables/holders.gd")
const GoblinDescriptions := preload("descriptions.gd")
const GoblinKind := preload("kinds.gd")
const GoblinOverlaps := preload("overlaps.gd")
const GoblinThing := preload("thing.gd")
const GoblinThing2D := preload("thing_2d.gd")
const GoblinThing3D := preload("thing_3d.gd")

const MAX_THINGS: int = 3000
## In microseconds.
const LISTED_NODE_WORK: float = 1.5
const GLANCE_WORK: float = 1.0
const THING_WORK: float = 7.0
const FACT_WORK: float = 2.0
const NEWCOMER_WORK: float = 20.0

## Of the last reading.
var work: float = 0.0

var _tree: SceneTree
var _holders: GoblinHolders
var _descriptions: GoblinDescriptions = GoblinDescriptions.new()
var _overlaps: GoblinOverlaps = GoblinOverlaps.new()
## All that could come into view, by the ids of their nodes, in the order of the tree.
var _things: Dictionary[int, GoblinThing] = {}
var _is_listed: bool = false
var _numbers_given: int = 0
var _gone: Array[int] = []


func _init(tree: SceneTree, holders: GoblinHolders) -> void:
	_tree = tree
	_holders = holders


func read() -> Dictionary:
	work = 0.0
	_gone = []
	_descriptions.look_anew()
	if not _is_listed:
		_list()
	var came: Dictionary[int, Array] = {}
	var shown: Array[GoblinThing] = []
	var flat: Array[GoblinThing2D] = []
	for thing: GoblinThing in _things.values():
		var is_new: bool = thing.path.is_empty()
		if is_new:
			_descriptions.files.clear()
		if shown.size() < MAX_THINGS and thing.read():
			shown.append(thing)
			if thing is GoblinThing2D:
				flat.append(thing)
			if is_new:
				var introduction: Array = _introduce(thing)
				came[thing.number] = introduction
		elif not is_new:
			_dismiss(thing)
	_overlaps.count(flat)
	var facts: Dictionary[int, Dictionary] = {}
	for thing: GoblinThing in shown:
		if thing.news:
			facts[thing.number] = thing.news
			work += FACT_WORK * thing.news.size()
			thing.news = {}
	work += GLANCE_WORK * _things.size() + THING_WORK * shown.size() + NEWCOMER_WORK * came.size()
	work += _descriptions.work + _overlaps.work
	return {"gone": _gone, "came": came, "set": facts, "is_whole": shown.size() < MAX_THINGS}


func _list() -> void:
	_is_listed = true
	_tree.tree_changed.connect(_on_tree_changed, CONNECT_ONE_SHOT)
	var earlier: Dictionary[int, GoblinThing] = _things
	_things = {}
	var nodes: Array[Node] = _tree.root.find_children("*", "", true, false)
	nodes.push_front(_tree.root)
	work += LISTED_NODE_WORK * nodes.size()
	for node: Node in nodes:
		var id: int = node.get_instance_id()
		var thing: GoblinThing = earlier.get(id)
		if not earlier.erase(id):
			thing = _thing_for(node)
		if thing == null:
			continue
		_things[id] = thing
		if thing is GoblinThing2D:
			thing.parent = _things.get(node.get_parent().get_instance_id()) as GoblinThing2D
		# It comes again under its new path, which would otherwise depend on when it was first read.
		if not thing.path.is_empty() and thing.path != node.get_path():
			_dismiss(thing)
	for thing: GoblinThing in earlier.values():
		if not thing.path.is_empty():
			_dismiss(thing)


func _thing_for(node: Node) -> GoblinThing:
	if node is CanvasItem:
		return GoblinThing2D.new(node, _descriptions) if GoblinThing2D.may_matter(node) else null
	if not GoblinKind.of(node.get_class()).is_seen:
		return null
	if node is Node3D:
		return GoblinThing3D.new(node, _descriptions)
	return GoblinThing.new(node, _descriptions)


## Called straight after its first reading, which has met the files of its resources.
func _introduce(thing: GoblinThing) -> Array:
	if thing.number == 0:
		_numbers_given += 1
		thing.number = _numbers_given
	thing.path = thing.node.get_path()
	var files: Dictionary[String, bool] = {}
	var node: Node = thing.node
	while node:
		files[node.get_scene_file_path()] = true
		node = (
			node.get_owner()
			if node.get_owner() or node.get_scene_file_path()
			else node.get_parent()
		)
	var holder: GoblinHolder = _holder_of(thing.node)
	if holder:
		files[instance_from_id(holder.kind).get_path().get_slice("::", 0)] = true
	files.merge(_descriptions.files)
	files.erase("")
	return [str(thing.path), thing.node.get_class(), files.keys(), holder.name if holder else ""]


func _holder_of(node: Node) -> GoblinHolder:
	while node:
		var holder: GoblinHolder = _holders.present.get(node.get_instance_id())
		if holder and is_instance_id_valid(holder.kind):
			return holder
		node = node.get_parent()
	return null


func _dismiss(thing: GoblinThing) -> void:
	_gone.append(thing.number)
	thing.forget()


func _on_tree_changed() -> void:
	_is_listed = false
