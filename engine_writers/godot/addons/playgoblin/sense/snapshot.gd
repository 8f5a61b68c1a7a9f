extends RefCounted
## All that a click could change, so that two moments can be compared.

const GoblinCensus := preload("census.gd")
const GoblinMembers := preload("members.gd")

## Collections that lie deeper within each other are taken to go round in a circle.
const MAX_DEPTH: int = 32
## The rest of a long collection is taken to be like these.
const SAMPLED_ENTRIES: int = 64


## A control is kept under itself and not its path, which is costly and seldom needed.
static func take(tree: SceneTree, census: GoblinCensus) -> Dictionary:
	var state: Dictionary = {
		"scene": tree.current_scene.get_instance_id() if tree.current_scene else 0,
		"pause": tree.paused,
		"nodes": census.flat_nodes + census.bodies().size(),
		"setting language": TranslationServer.get_locale(),
		"setting window": [tree.root.mode, tree.root.size, Input.mouse_mode],
		"setting speed": Engine.time_scale,
	}
	for bus: int in AudioServer.bus_count:
		var volume: Array = [AudioServer.get_bus_volume_db(bus), AudioServer.is_bus_mute(bus)]
		state["setting volume " + AudioServer.get_bus_name(bus)] = volume
	for sound: Node in census.sounds():
		if sound.playing:
			state["sound %s" % sound.get_path()] = sound.get_stream_playback().get_instance_id()
	for control: Control in census.controls():
		if control.is_visible_in_tree():
			var window: Window = control.get_window()
			# A tooltip comes from resting the pointer, not from the click.
			if window.is_visible() and window.get_theme_type_variation() != &"TooltipPanel":
				state[control.get_instance_id()] = _look(control)
	state.merge(settings_of(tree.root.get_children()))
	return state


## The part of a snapshot that holds these nodes' variables.
static func settings_of(nodes: Array) -> Dictionary:
	var state: Dictionary = {}
	for node: Variant in nodes:
		if is_instance_valid(node) and node is Node:
			var prefix: String = "setting %s." % node.get_name()
			for variable: StringName in variable_names(node):
				var value: Variant = node.get(variable)
				# The engine would never finish hashing rooms that list each other as neighbours.
				state[prefix + variable] = value.size() if _is_endless(value, 0) else hash(value)
	return state


## The keys under which two snapshots differ.
static func differences(before: Dictionary, after: Dictionary) -> Array:
	var keys: Array = []
	if before != after:
		for key: Variant in before.merged(after):
			if before.get(key) != after.get(key):
				keys.append(key)
	return keys


static func name_of(key: Variant) -> String:
	if key is String:
		return key
	var control: Object = instance_from_id(key)
	return "control %s" % (control.get_path() if GoblinCensus.is_present(control) else "(removed)")


## The variables of a node's script that can be read without running the game's code.
static func variable_names(node: Node) -> Array:
	return GoblinMembers.of(node).stored if node.get_script() else []


static func _is_endless(value: Variant, depth: int) -> bool:
	if typeof(value) != TYPE_ARRAY and typeof(value) != TYPE_DICTIONARY:
		return false
	if depth == MAX_DEPTH:
		return true
	var entries: Array = value.values() if value is Dictionary else value
	for index: int in mini(entries.size(), SAMPLED_ENTRIES):
		if typeof(entries[index]) >= TYPE_DICTIONARY and _is_endless(entries[index], depth + 1):
			return true
	return false


static func _look(control: Control) -> int:
	var toggled: bool = control is BaseButton and control.toggle_mode and control.button_pressed
	return hash([control.get(&"text"), control.get(&"value"), control.get(&"texture"), toggled])
