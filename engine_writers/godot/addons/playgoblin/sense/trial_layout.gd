extends RefCounted
## Lays a scene out without its scripts, to measure its texts where the bot has not been.

const GoblinButtons := preload("buttons.gd")
const GoblinCutText := preload("cut_text.gd")
const GoblinScreen := preload("screen.gd")

var _root: Node


## Puts it into the tree, with these texts in these nodes, which are shown.
func lay_out(tree: SceneTree, path: String, texts: Dictionary) -> void:
	if _root:
		_root.free()
	_root = load(path).instantiate()
	for node: Node in [_root] + _root.find_children("*", "", true, false):
		node.set_script(null)
		node.process_mode = Node.PROCESS_MODE_DISABLED
	for place: String in texts:
		var node: Node = _root.get_node_or_null(place)
		if node:
			node.text = texts[place]
		while node is CanvasItem or node is CanvasLayer:
			node.visible = true
			node = node.get_parent()
	tree.root.add_child(_root)


## Containers need a few frames to settle first.
func cut_texts() -> Array:
	var cuts: Array = []
	for node: Node in [_root] + _root.find_children("*", "Control", true, false) if _root else []:
		if not has_text(node) or not node.is_visible_in_tree() or GoblinCutText.can_be_moved(node):
			continue
		var cut: Array = GoblinCutText.measure(node)
		if cut[0] > 0.0 and (cut[1] != GoblinCutText.WINDOW or _is_placed(node)):
			var group: Control = GoblinCutText.group_of(node)
			var by: String = cut[1].trim_prefix("/root/")
			var places: Array = [str(_root.get_path_to(node)), str(_root.get_path_to(group))]
			cuts.append(places + [GoblinButtons.source(group), minf(cut[0], 1.0), by])
	return cuts


static func has_text(node: Node) -> bool:
	return (node is Label or node is Button or node is RichTextLabel) and node.text != ""


## Whether the window's edge would cut it in the game too, where a part is seldom at the origin.
func _is_placed(control: Control) -> bool:
	if control.get_canvas_layer_node():
		return true
	if _root is not Control:
		return false
	var corner: Vector2 = GoblinScreen.canvas_rect(control).position
	var fills_window: bool = _root.anchor_right == 1.0 and _root.anchor_bottom == 1.0
	return fills_window or (corner.x >= 0.0 and corner.y >= 0.0)
