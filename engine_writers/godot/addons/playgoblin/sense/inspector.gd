extends RefCounted
## Loads a file of the project, and describes a scene without letting it enter the tree.

const GoblinCensus := preload("census.gd")
const GoblinTrialLayout := preload("trial_layout.gd")

static var _engines_methods: Dictionary[String, bool] = {}


static func inspect(path: String) -> Dictionary:
	var resource: Resource = load(path)
	if resource is not PackedScene:
		return {"loaded": resource != null}
	var root: Node = resource.instantiate()
	if root == null:
		return {"loaded": false}
	var nodes: Array = [root] + root.find_children("*", "", true, false)
	var state: SceneState = resource.get_state()
	var base: PackedScene = state.get_node_instance(0)
	var answer: Dictionary = {
		"loaded": true,
		"is_screen": GoblinCensus.is_screen(root),
		"base": base.resource_path if base else "",
		"nodes": nodes.map(_describe.bind(root)),
		"wires": range(state.get_connection_count()).map(_wire.bind(state, root)),
		"node_paths": _exported_paths(state, root) + _animated_paths(root),
	}
	root.free()
	return answer


## Of these method names, those that no class or type of the engine has.
static func names(methods: Array) -> Dictionary:
	if _engines_methods.is_empty():
		for type: String in ClassDB.get_class_list():
			for method: Dictionary in ClassDB.class_get_method_list(type, true):
				_engines_methods[method.name] = true
	var values: Array = range(TYPE_BOOL, TYPE_MAX).map(
		func(type: int) -> Variant: return "" if type == TYPE_OBJECT else type_convert(null, type)
	)
	var is_unknown: Callable = func(method: String) -> bool:
		return not (_engines_methods.has(method) or values.any(_has_method.bind(method)))
	var actions: Dictionary[String, int] = {}
	for action: String in InputMap.get_actions():
		actions[action] = InputMap.action_get_events(action).size()
	return {
		"unknown_methods": methods.filter(is_unknown),
		"actions": actions,
		"languages": TranslationServer.get_loaded_locales(),
	}


static func _has_method(value: Variant, method: String) -> bool:
	return Callable.create(value, method).is_valid()


static func _describe(node: Node, root: Node) -> Dictionary:
	var holder: Node = node.owner if node.owner else root
	var facts: Dictionary = {
		"path": str(root.get_path_to(node)),
		"scene": node.scene_file_path if node.scene_file_path else holder.scene_file_path,
		"scripts": [],
		"owner": str(root.get_path_to(holder)),
	}
	var script: Script = node.get_script()
	while script:
		facts.scripts.append(script.resource_path)
		script = script.get_base_script()
	if node.unique_name_in_owner:
		facts.unique_in = facts.owner
	if GoblinTrialLayout.has_text(node):
		facts.text = node.text
	if (node is CanvasItem or node is CanvasLayer) and not node.visible:
		facts.is_hidden = true
	if node is AnimationPlayer:
		facts.animations = node.get_animation_list()
	elif (node is AnimatedSprite2D or node is AnimatedSprite3D) and node.sprite_frames:
		facts.animations = node.sprite_frames.get_animation_names()
	return facts


static func _wire(index: int, state: SceneState, root: Node) -> Array:
	var source: Node = root.get_node_or_null(state.get_connection_source(index))
	var target: Node = root.get_node_or_null(state.get_connection_target(index))
	var signal_name: StringName = state.get_connection_signal(index)
	var method: StringName = state.get_connection_method(index)
	var script: Script = target.get_script() if target else null
	var lacks: String = ""
	if source == null or target == null:
		lacks = "node"
	elif not source.has_signal(signal_name):
		lacks = "signal"
	elif not target.has_method(method):
		lacks = "method"
	var path: String = str(state.get_connection_source(index))
	var is_visible: bool = source != null and source.get("visible") != false
	var ends: Array = [path, signal_name, script.resource_path if script else "", method]
	return ends + [lacks, is_visible, source is Timer and not source.autostart]


## Only the variables of the game's scripts, since the engine leaves paths that it never follows.
static func _exported_paths(state: SceneState, root: Node) -> Array:
	var paths: Array = []
	for index: int in state.get_node_count():
		var node: Node = root.get_node_or_null(state.get_node_path(index))
		var script: Script = node.get_script() if node else null
		var declared: Array = script.get_script_property_list() if script else []
		declared = declared.map(func(property: Dictionary) -> String: return property.name)
		for number: int in state.get_node_property_count(index) if declared else 0:
			var property: String = state.get_node_property_name(index, number)
			var value: Variant = state.get_node_property_value(index, number)
			for path: Variant in (
				(value if value is Array else [value]) if property in declared else []
			):
				if path is NodePath and not path.is_empty():
					paths.append([str(root.get_path_to(node)), property, str(path)])
	return paths


static func _animated_paths(root: Node) -> Array:
	var paths: Array = []
	for player: AnimationPlayer in root.find_children("*", "AnimationPlayer", true, false):
		for animation_name: String in player.get_animation_list() if player.owner == root else []:
			var animation: Animation = player.get_animation(animation_name)
			for track: int in animation.get_track_count() if animation_name != "RESET" else 0:
				var target: String = animation.track_get_path(track).get_concatenated_names()
				var path: String = str(player.root_node).path_join(target)
				paths.append([str(root.get_path_to(player)), "animation " + animation_name, path])
	return paths
