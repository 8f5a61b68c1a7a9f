extends RefCounted
## The names by which a maker would call a node that has a script.

const GoblinSpelling := preload("spelling.gd")
const GoblinMembers := preload("../sense/members.gd")
const GoblinScripts := preload("../sense/scripts.gd")

const SCREEN: String = "screen"


## The best comes first: an autoload's name, a class_name, its scene's root, or the node's own name.
## A node of ours has none.
static func of(node: Node, node_name: String, is_autoload: bool) -> Array:
	var members: GoblinMembers = GoblinMembers.of(node)
	if members.is_ours:
		return []
	var scene_root: String = GoblinScripts.root_name_of(node.get_scene_file_path())
	var names: Array = [
		node_name if is_autoload else "",
		members.title if members.has_class_name else "",
		_if_chosen(scene_root),
		"" if scene_root else _if_chosen(node_name),
		members.title,
		node_name
	]
	var roots: Array = []
	for root: String in (names + members.class_names).map(GoblinSpelling.word):
		if root and root != SCREEN and root not in roots:
			roots.append(root)
	return roots if roots else [node.get_class()]


## The editor calls a new node by its class.
static func _if_chosen(name: String) -> String:
	return "" if ClassDB.class_exists(name) else name
