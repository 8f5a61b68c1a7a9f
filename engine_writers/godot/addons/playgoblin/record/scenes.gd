extends RefCounted
## Names the place that the player is in: the current scene, or the one level loaded into it.

const GoblinRunLog := preload("run_log.gd")
const GoblinCensus := preload("../sense/census.gd")

const GROUND_CLASSES: PackedStringArray = ["TileMapLayer", "TileMap", "GridMap"]
const SOLID_CLASSES: PackedStringArray = ["StaticBody2D", "StaticBody3D", "CSGShape3D"]
const MIN_SOLIDS: int = 6

var current: String = ""
## The tree's current scene, if the place is a level within that.
var outer: String = ""
var since: float = 0.0
var loads: int = 0

var _run: GoblinRunLog
var _tree: SceneTree
var _census: GoblinCensus
var _levels: Array = []
var _is_level: Dictionary[String, bool] = {}
var _node_id: int = 0


func _init(run: GoblinRunLog, tree: SceneTree, census: GoblinCensus) -> void:
	_run = run
	_tree = tree
	_census = census


## Writes scene_change and returns true when another scene, or the same one anew, has loaded.
func changed() -> bool:
	var node: Node = _place()
	if node == null or node.get_instance_id() == _node_id:
		return false
	var first: bool = _node_id == 0 and node == _tree.current_scene
	_node_id = node.get_instance_id()
	current = node.scene_file_path if node.scene_file_path else String(node.name)
	var scene: Node = _tree.current_scene
	outer = scene.scene_file_path if scene and scene != node else ""
	since = _run.t
	loads += 1
	if not first:
		_run.player_pos = []
		_run.write("scene_change", current, [], {"outer_scene": outer} if outer else {})
	return true


func _place() -> Node:
	var scene: Node = _tree.current_scene
	if _census.spawned_scenes:
		for node: Variant in _census.spawned_scenes:
			if is_instance_valid(node) and node != scene and _holds_level(node):
				_levels.append(node)
		_census.spawned_scenes.clear()
	if _levels:
		_levels = _levels.filter(GoblinCensus.is_present)
	# Several at once are pieces of one world.
	return (
		_levels[0] if _levels.size() == 1 and not (scene and _holds_level(scene, true)) else scene
	)


func _holds_level(node: Node, own_nodes_only: bool = false) -> bool:
	if not _is_level.has(node.scene_file_path):
		var solids: int = 0
		for type: String in GROUND_CLASSES + SOLID_CLASSES:
			var found: Array[Node] = node.find_children("*", type, true, own_nodes_only)
			solids += found.size() * (MIN_SOLIDS if type in GROUND_CLASSES else 1)
		_is_level[node.scene_file_path] = solids >= MIN_SOLIDS
	return _is_level[node.scene_file_path]
