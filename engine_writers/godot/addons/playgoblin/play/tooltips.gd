extends RefCounted
## Keeps the engine's tooltips out of the way of a click.
##
## One that lies under the pointer takes the pointer from the button, which then ignores the press.

## What a renderer with a display allows.
const MAX_SIZE: Vector2i = Vector2i(16384, 16384)


static func is_tooltip(node: Node) -> bool:
	return node is Window and node.theme_type_variation == &"TooltipPanel"


## With no display a tooltip may have no size, so it is placed as if it fitted anywhere. Near a
## corner it is then pushed onto the pointer, where a player's would open on the other side.
static func give_room(node: Node) -> void:
	if is_tooltip(node):
		node.max_size = MAX_SIZE


## For one that is too big for either side. A player clicks before it opens, or through it where
## it is a window of its own, and the press closes it in any case.
static func close_under(pointer: Vector2, root: Window) -> void:
	var point: Vector2 = root.get_final_transform().affine_inverse() * pointer
	for window: Window in root.get_embedded_subwindows():
		if is_tooltip(window) and Rect2(window.position, window.size).has_point(point):
			window.hide()
