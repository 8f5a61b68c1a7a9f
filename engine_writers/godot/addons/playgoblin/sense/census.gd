extends RefCounted
## Sorts nodes as they enter the tree, so that no recorder has to walk it.

signal window_added(window: Window)
## The root of a scene file.
signal scene_added(root: Node)

const GoblinScripts := preload("scripts.gd")

## Scenes that a script added since this list was last emptied.
var spawned_scenes: Array = []
var has_screen_notifiers: bool = false
## How many Node2Ds there are.
var flat_nodes: int = 0
## The keys that scripts name themselves, with no action.
var named_keys: Dictionary[String, bool] = {}

var _controls: Dictionary[int, Node] = {}
var _buttons: Dictionary[int, Node] = {}
var _options: Dictionary[int, Node] = {}
var _texts: Dictionary[int, Node] = {}
var _bars: Dictionary[int, Node] = {}
var _bodies: Dictionary[int, Node] = {}
var _areas: Dictionary[int, Node] = {}
var _sounds: Dictionary[int, Node] = {}
var _markers: Dictionary[int, Node] = {}
var _regions: Dictionary[int, Node] = {}
var _viewports: Dictionary[int, Node] = {}


static func is_present(node: Variant) -> bool:
	return is_instance_valid(node) and node.is_inside_tree()


static func is_drawn(node: Variant) -> bool:
	return is_present(node) and node.is_visible_in_tree()


## Whether a scene is a piece of the interface that has a button.
static func is_screen(root: Node) -> bool:
	var is_interface: bool = root is Control or root is CanvasLayer or root is Window
	return is_interface and not root.find_children("*", "BaseButton", true, false).is_empty()


## Called before any of the game's nodes has entered the tree.
func watch(tree: SceneTree) -> void:
	tree.node_added.connect(_add)
	tree.node_removed.connect(_remove)


func controls() -> Array:
	return _controls.values()


func buttons() -> Array:
	return _buttons.values()


## Controls that may hold a setting.
func options() -> Array:
	return _options.values()


func texts() -> Array:
	return _texts.values()


func bars() -> Array:
	return _bars.values()


## Everything that could be the player, or could move out of a ray's way.
func bodies() -> Array:
	return _bodies.values()


func areas() -> Array:
	return _areas.values()


## Points that a game has marked, such as those that a card snaps to.
func markers() -> Array:
	return _markers.values()


func navigation_regions() -> Array:
	return _regions.values()


func sub_viewports() -> Array:
	return _viewports.values()


func sounds() -> Array:
	return _sounds.values()


## For the nodes that were sorted before the writer was told of their scripts.
func sort_by_scripts(root: Node) -> void:
	for node: Node in root.find_children("*", "", true, false):
		_note_keys(node)
		if (node is Node2D or node is Node3D) and _could_be_steered(node):
			_areas.erase(node.get_instance_id())
			_bodies[node.get_instance_id()] = node


func _note_keys(node: Node) -> void:
	for key: String in GoblinScripts.keys_of(node):
		named_keys[key] = true


func _add(node: Node) -> void:
	var id: int = node.get_instance_id()
	if node is Node2D:
		flat_nodes += 1
	if node.get_script():
		_note_keys(node)
	if node is Control:
		_controls[id] = node
		if node is BaseButton:
			_buttons[id] = node
		if node is Slider or node is BaseButton and node.toggle_mode:
			_options[id] = node
		if node is Label or node is RichTextLabel or node is Button or node is LinkButton:
			_texts[id] = node
		if node is ProgressBar or node is TextureProgressBar:
			_bars[id] = node
	elif node is Label3D:
		_texts[id] = node
	elif node is AudioStreamPlayer or node is AudioStreamPlayer2D or node is AudioStreamPlayer3D:
		_sounds[id] = node
	elif node is VisibleOnScreenNotifier2D or node is VisibleOnScreenNotifier3D:
		has_screen_notifiers = true
	elif (node is Node2D or node is Node3D) and _could_be_steered(node):
		_bodies[id] = node
	elif node is Marker2D or node is Marker3D:
		_markers[id] = node
	elif node is NavigationRegion2D or node is NavigationRegion3D:
		_regions[id] = node
	elif node is SubViewport:
		_viewports[id] = node
	elif node is Window:
		window_added.emit(node)
	elif _is_worth_a_visit(node):
		_areas[id] = node
	# Reading a property would call the game's own _get() on a node that is not ready for it.
	if node.get_scene_file_path():
		scene_added.emit(node)
		if node.get_owner() == null:
			spawned_scenes.append(node)


func _remove(node: Node) -> void:
	var id: int = node.get_instance_id()
	if node is Node2D:
		flat_nodes -= 1
	_controls.erase(id)
	_buttons.erase(id)
	_options.erase(id)
	_texts.erase(id)
	_bars.erase(id)
	_bodies.erase(id)
	_areas.erase(id)
	_sounds.erase(id)
	_markers.erase(id)
	_regions.erase(id)
	_viewports.erase(id)


func _could_be_steered(node: Node) -> bool:
	if (
		node is CharacterBody2D
		or node is CharacterBody3D
		or node is RigidBody2D
		or node is RigidBody3D
	):
		return true
	if node is Camera2D or node is Camera3D:
		return false
	return GoblinScripts.reads_input(node) or node.get_name().to_lower() == "player"


func _is_worth_a_visit(node: Node) -> bool:
	if node is Area2D or node is Area3D:
		return node.get_parent() is not Control
	return (node is StaticBody2D or node is StaticBody3D) and node.get_script() != null
