extends RefCounted
## What a person would see of a control, and where in the window.

const MIN_ALPHA: float = 0.05


static func text_of(node: Node) -> String:
	var text: String = node.get_parsed_text() if node is RichTextLabel else node.atr(node.text)
	return text.strip_edges()


static func is_shown(node: Node) -> bool:
	var control: Control = node as Control
	if control == null:
		return node.is_visible_in_tree()
	if not control.is_visible_in_tree() or alpha_of(control) <= MIN_ALPHA:
		return false
	var rect: Rect2 = window_rect(control)
	var window: Rect2 = Rect2(Vector2.ZERO, control.get_tree().get_root().get_size())
	return rect.has_area() and window.intersects(rect)


static func alpha_of(control: Control) -> float:
	var alpha: float = 1.0
	var item: CanvasItem = control
	while item:
		alpha *= item.get_modulate().a
		item = item.get_parent() as CanvasItem
	return alpha


## The part of the control that its parents do not clip, in pixels of the game's window.
## It is empty where the control's viewport is not shown there.
static func window_rect(control: Control) -> Rect2:
	var rect: Rect2 = canvas_rect(control)
	var parent: CanvasItem = control.get_parent() as CanvasItem
	while parent:
		var frame: Control = parent as Control
		if frame and frame.is_clipping_contents():
			rect = rect.intersection(canvas_rect(frame))
		parent = parent.get_parent() as CanvasItem
	return to_window(rect, control.get_viewport())


static func to_window(in_viewport: Rect2, viewport: Viewport) -> Rect2:
	var rect: Rect2 = viewport.get_final_transform() * in_viewport
	var holder: Node = viewport.get_parent()
	if holder == null:
		return rect
	if viewport is Window and viewport.visible and viewport.is_embedded():
		rect.position += Vector2(viewport.position)
		return to_window(rect, viewport.get_tree().root)
	if holder is SubViewportContainer and holder.is_visible_in_tree():
		var shrink: float = holder.stretch_shrink if holder.stretch else 1.0
		var to_canvas: Transform2D = holder.get_global_transform_with_canvas()
		return to_window(to_canvas.scaled_local(Vector2.ONE * shrink) * rect, holder.get_viewport())
	return Rect2()


static func canvas_rect(control: Control) -> Rect2:
	return control.get_global_transform_with_canvas() * Rect2(Vector2.ZERO, control.get_size())
