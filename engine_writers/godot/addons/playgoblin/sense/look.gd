extends RefCounted
## A number that changes with what the game shows, and needs no picture.

const GoblinCensus := preload("census.gd")
const GoblinSnapshot := preload("snapshot.gd")

const MAX_NODES: int = 5000


static func of(root: Window, census: GoblinCensus) -> String:
	var parts: Array = []
	for node: Node in root.find_children("*", "", true, false).slice(0, MAX_NODES):
		if node is CanvasItem and node.is_visible_in_tree():
			parts.append(_of_item(node))
			# What a script draws by itself follows from its variables.
			if node.has_method("_draw"):
				parts.append(GoblinSnapshot.variable_names(node).map(node.get).filter(_is_plain))
		elif node is Node3D and node.is_visible_in_tree():
			parts.append(node.transform)
			if node is GridMap:
				parts.append(node.get_used_cells())
	for label: Node in census.texts():
		parts.append(label.text if label.is_visible_in_tree() else "")
	return str(hash(parts))


static func _of_item(item: CanvasItem) -> Array:
	var look: Array = [item.get_transform(), item.modulate, item.self_modulate]
	if item is Sprite2D or item is AnimatedSprite2D:
		look.append(item.frame)
	if (item is Sprite2D or item is TextureRect) and item.texture:
		look.append(item.texture.resource_path)
	elif item is ColorRect or item is Polygon2D:
		look.append(item.color)
	elif item is TileMapLayer:
		look.append(item.tile_map_data)
	elif item is Line2D:
		look.append(item.points)
	elif item is Range:
		look.append(item.value)
	return look


## An object's hash is its address, which is another in every launch.
static func _is_plain(value: Variant) -> bool:
	# A variable may hold a freed object, on which `is` fails.
	var first: Variant = value[0] if typeof(value) == TYPE_ARRAY and value else value
	return typeof(first) != TYPE_OBJECT
