extends RefCounted
## Keeps the list of holders, and names each as it comes, whether or not it is ever read.
##
## So a name depends on the game's play alone, and is the same in a reply as in the log.

signal came(holder: GoblinHolder)
signal went(holder: GoblinHolder)

const GoblinHolder := preload("holder.gd")
const GoblinRoots := preload("roots.gd")
const GoblinSpelling := preload("spelling.gd")
const GoblinMembers := preload("../sense/members.gd")
const GoblinScripts := preload("../sense/scripts.gd")

const SCREEN: String = GoblinRoots.SCREEN

var screen: GoblinHolder = GoblinHolder.new(SCREEN, [SCREEN], null)
## By the id of the node or the script, the oldest first.
var present: Dictionary[int, GoblinHolder] = {}
## The ids of nodes that have entered or left the tree since the last [method update].
var moved: Array[int] = []

var _tree: SceneTree
## How many holders have had each root in their names.
var _counts: Dictionary[String, int] = {SCREEN: 1}
## Nodes with no script are holders only under these roots.
var _wanted_roots: Dictionary[String, bool] = {}
## Every root to which a node with a script has answered.
var _scripted_roots: Dictionary[String, bool] = {}
## Names for replies, of nodes with no script that the log knows nothing of.
var _asked_names: Dictionary[int, String] = {}
var _asked_counts: Dictionary[String, int] = {}
var _class_files: Dictionary[String, String] = {}
var _unloaded_classes: Array = []
## By all that they depend on, so that a thousand bullets are as cheap to name as can be.
var _known_roots: Dictionary[Array, Array] = {}


func _init(tree: SceneTree, wanted_roots: Array) -> void:
	_tree = tree
	screen.is_global = true
	for root: String in wanted_roots:
		_wanted_roots[root] = true
	for file: String in GoblinScripts.with_statics():
		_class_files[GoblinSpelling.word(file.get_file().get_basename().to_pascal_case())] = file
	for entry: Dictionary in ProjectSettings.get_global_class_list():
		_class_files[String(entry["class"])] = entry.path
	_unloaded_classes = _class_files.values()
	_unloaded_classes.sort()
	for node: Node in tree.root.find_children("*", "", true, false):
		_on_node_moved(node)
	tree.node_added.connect(_on_node_moved)
	tree.node_removed.connect(_on_node_moved)


## A node that has only moved to another parent stays the holder that it was.
func update() -> void:
	var ids: Array[int] = moved
	moved = []
	var unscripted: Array[Node] = []
	for id: int in ids:
		var node: Node = instance_from_id(id)
		if node == null or not node.is_inside_tree() or node.is_queued_for_deletion():
			_remove(id)
		elif not node.is_node_ready():
			moved.append(id)
		elif node.get_script() == null:
			unscripted.append(node)
		elif not present.has(id):
			_add_scripted(node)
	for node: Node in unscripted:
		var root: String = GoblinSpelling.word(node.get_name())
		if not present.has(node.get_instance_id()) and _may_be_unscripted(root):
			_add(GoblinHolder.new(_next_name(root, _counts), [root], node))


## Adds the classes with static variables that the game has loaded. Loading one would run its code.
func find_classes() -> void:
	for file: String in _unloaded_classes.filter(ResourceLoader.has_cached):
		var script: Script = _compiled(file)
		if script == null:
			continue
		_unloaded_classes.erase(file)
		if GoblinMembers.of(script).declares_statics(script) and not _is_of_an_autoload(script):
			add_class(script)


## The class that is called so, if the game has loaded it.
func loaded_class(root: String) -> Script:
	return _compiled(_class_files[root]) if _class_files.has(root) else null


func is_class_name(root: String) -> bool:
	return _class_files.has(root)


func add_class(script: Script) -> void:
	if not present.has(script.get_instance_id()):
		var holder: GoblinHolder = class_holder(script)
		_counts.get_or_add(holder.name, 1)
		_add(holder)


## The class's holder, which need not be in the list. Its nodes keep the plain name for themselves.
func class_holder(script: Script) -> GoblinHolder:
	if present.has(script.get_instance_id()):
		return present[script.get_instance_id()]
	var members: GoblinMembers = GoblinMembers.of(script)
	var root: String = GoblinSpelling.word(members.title)
	var is_node: bool = ClassDB.is_parent_class(script.get_instance_base_type(), "Node")
	var name: String = root + "#0" if _counts.has(root) or (is_node and members.stored) else root
	var holder: GoblinHolder = GoblinHolder.new(name, [root, GoblinHolder.CLASS_ROOT], script)
	holder.is_global = true
	return holder


## Those that answer to a root now, with nodes that have no script. It changes no name in the log.
func answering(root: String) -> Array:
	if root == SCREEN:
		return [screen]
	var found: Array = present.values().filter(
		func(holder: GoblinHolder) -> bool: return root in holder.roots and holder.is_present()
	)
	if _wanted_roots.has(root) or not _may_be_unscripted(root):
		return found
	for node: Node in _tree.root.find_children(root.left(1) + "*", "", true, false):
		if node.get_script() == null and GoblinSpelling.word(node.get_name()) == root:
			var id: int = node.get_instance_id()
			if not _asked_names.has(id):
				_asked_names[id] = _next_name(root, _asked_counts)
			if not node.is_queued_for_deletion():
				found.append(GoblinHolder.new(_asked_names[id], [root], node))
	return found


func _on_node_moved(node: Node) -> void:
	if node.get_script() or (_wanted_roots and _is_wanted(node)):
		moved.append(node.get_instance_id())


func _is_wanted(node: Node) -> bool:
	return (
		_wanted_roots.has(GoblinSpelling.word(node.get_name()))
		or present.has(node.get_instance_id())
	)


## A sprite that is called Enemy is not one of the enemies.
func _may_be_unscripted(root: String) -> bool:
	return not (root.is_empty() or _scripted_roots.has(root) or _class_files.has(root))


func _add_scripted(node: Node) -> void:
	var is_autoload: bool = _is_autoload(node)
	var node_name: String = GoblinSpelling.word(node.get_name())
	var kind: int = node.get_script().get_instance_id()
	var key: Array = [kind, node.get_scene_file_path(), node_name, is_autoload]
	if not _known_roots.has(key):
		_known_roots[key] = GoblinRoots.of(node, node_name, is_autoload)
		for root: String in _known_roots[key]:
			_reserve(root)
	var roots: Array = _known_roots[key]
	if roots:
		var holder: GoblinHolder = GoblinHolder.new(_next_name(roots[0], _counts), roots, node)
		holder.is_global = is_autoload
		_add(holder)


func _is_autoload(node: Node) -> bool:
	return (
		node.get_parent() == _tree.root
		and ProjectSettings.has_setting("autoload/" + node.get_name())
	)


## An autoload's static variables are read with its others.
func _is_of_an_autoload(script: Script) -> bool:
	return _tree.root.get_children().any(
		func(node: Node) -> bool: return node.get_script() == script and _is_autoload(node)
	)


func _add(holder: GoblinHolder) -> void:
	present[holder.id] = holder
	came.emit(holder)


func _remove(id: int) -> void:
	var holder: GoblinHolder = present.get(id)
	if holder:
		present.erase(id)
		went.emit(holder)


## Takes a root for nodes with scripts, from any that have none.
func _reserve(root: String) -> void:
	var was_free: bool = not _scripted_roots.has(root)
	_scripted_roots[root] = true
	if was_free and _wanted_roots.has(root):
		for holder: GoblinHolder in present.values():
			if holder.roots == [root] and holder.is_present() and not holder.object().get_script():
				_remove(holder.id)


static func _compiled(file: String) -> Script:
	var script: Script = ResourceLoader.get_cached_ref(file) as Script
	return script if script and (script.can_instantiate() or script.is_abstract()) else null


static func _next_name(root: String, counts: Dictionary[String, int]) -> String:
	var number: int = counts.get(root, 0) + 1
	counts[root] = number
	return root if number == 1 else "%s#%d" % [root, number]
