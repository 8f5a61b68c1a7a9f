extends RefCounted
## Whether a game has anything to draw, shown or not.

const DRAWING_CLASSES: PackedStringArray = [
	"Sprite2D",
	"AnimatedSprite2D",
	"Polygon2D",
	"Line2D",
	"MeshInstance2D",
	"MultiMeshInstance2D",
	"TileMap",
	"TileMapLayer",
	"GeometryInstance3D",
	"GridMap",
	"ColorRect",
	"TextureRect",
	"NinePatchRect",
	"Panel",
	"Label",
	"RichTextLabel",
	"VideoStreamPlayer",
]


## Buttons do not count: a menu may be all that has been made so far.
static func is_empty(root: Window) -> bool:
	return not root.find_children("*", "", true, false).any(_draws)


static func _draws(node: Node) -> bool:
	return (
		(node.get_script() and node.has_method("_draw"))
		or Array(DRAWING_CLASSES).any(node.is_class)
	)
