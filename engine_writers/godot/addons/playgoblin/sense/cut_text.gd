extends RefCounted
## Measures how much of a control's text cannot be seen.

const GoblinScreen := preload("screen.gd")

const WINDOW: String = "the window"
const SLACK_PX: float = 2.0
const MAX_LETTERS: int = 600
## Of a line's height. Fonts have room above and below that no letter fills.
const BLANK_EDGE: float = 0.3


## The share that is hidden, and what hides it: the window, a parent's path, or its own box.
static func measure(control: Control) -> Array:
	var frames: Dictionary[String, Rect2] = _frames_of(control)
	for by: String in frames:
		var hidden: float = hidden_by(control, frames[by])
		if hidden > 0.0:
			return [hidden, by]
	return [0.0, ""]


## The share that lies outside a frame, which is in the control's own coordinates.
static func hidden_by(control: Control, frame: Rect2) -> float:
	var view: Rect2 = frame.grow(SLACK_PX)
	if view.encloses(Rect2(Vector2.ZERO, control.size)) and not _cuts_itself(control):
		return 0.0
	return _hidden(control, view)


## The part of its text that is in view. Where none is, the nearest frame says how far off it lies.
static func view_of(control: Control) -> Rect2:
	var frames: Array = _frames_of(control).values()
	var view: Rect2 = frames[0] if frames else Rect2(Vector2.ZERO, control.size)
	for frame: Rect2 in frames:
		view = view.intersection(frame) if view.intersects(frame) else view
	if control is RichTextLabel:
		view.position.y += control.get_v_scroll_bar().value
	elif control is Label:
		view.position.y += control.lines_skipped * control.get_line_height()
	return view


## Whether the player can bring it into view: by scrolling, by moving the camera, or as a card.
static func can_be_moved(control: Control) -> bool:
	var node: Node = control
	while node is CanvasItem:
		var is_card: bool = (
			node is Control
			and node is not BaseButton
			and (node.has_connections("mouse_entered") or node.has_method("_get_drag_data"))
		)
		if is_card or node is ScrollContainer or node is GraphEdit:
			return true
		if node is Node2D and node.get_parent() is CanvasItem:
			return true
		node = node.get_parent()
	var viewport: Viewport = control.get_viewport()
	var is_in_world: bool = node is not CanvasLayer or node.follow_viewport_enabled
	return viewport is SubViewport or (is_in_world and viewport.get_camera_2d() != null)


## Whether its tooltip, or that of a control which it lies in, has the whole text.
static func is_in_a_tooltip(control: Control, text: String) -> bool:
	var node: Node = control
	while node is Control:
		if (
			node.mouse_filter != Control.MOUSE_FILTER_IGNORE
			and node.atr(node.tooltip_text).contains(text)
		):
			return true
		node = node.get_parent()
	return false


## The outermost container that lays it out. What overflows there pushes all its neighbours too.
static func group_of(control: Control) -> Control:
	var group: Control = control
	while group.get_parent() is Container:
		group = group.get_parent()
	return group


## All that could cut it, from the inside out, in its own coordinates. Turned text is not judged.
static func _frames_of(control: Control) -> Dictionary[String, Rect2]:
	var frames: Dictionary[String, Rect2] = {}
	var to_canvas: Transform2D = control.get_global_transform_with_canvas()
	if is_zero_approx(to_canvas.determinant()) or not is_zero_approx(to_canvas.get_rotation()):
		return frames
	var to_own: Transform2D = to_canvas.affine_inverse()
	if _cuts_itself(control):
		frames["its own box"] = Rect2(Vector2.ZERO, control.size)
	var parent: Node = control.get_parent()
	while parent is CanvasItem:
		if parent is Control and parent.clip_contents:
			frames[str(parent.get_path())] = to_own * GoblinScreen.canvas_rect(parent)
		parent = parent.get_parent()
	frames[WINDOW] = to_own * control.get_viewport().get_visible_rect()
	return frames


static func _cuts_itself(control: Control) -> bool:
	if control is RichTextLabel:
		var scrolls: bool = control.scroll_active or control.scroll_following
		return control.clip_contents and not (scrolls or control.fit_content)
	var is_marked: bool = control.get("text_overrun_behavior") != TextServer.OVERRUN_NO_TRIMMING
	return control.get("clip_text") == true and not is_marked


static func _hidden(control: Control, frame: Rect2) -> float:
	if control is not Label:
		var box: Rect2 = _text_box(control)
		if frame.encloses(box) or not box.has_area():
			return 0.0
		return 1.0 - box.intersection(frame).get_area() / box.get_area()
	var text: String = control.atr(control.text).left(MAX_LETTERS)
	var letters: Array = range(text.length()).filter(func(at: int) -> bool: return text[at] > " ")
	var is_clipped: bool = control.clip_text and control.max_lines_visible < 0
	var lost: Array = letters.filter(
		func(at: int) -> bool:
			var box: Rect2 = control.get_character_bounds(at)
			var inked: Rect2 = box.grow_individual(
				0, -box.size.y * BLANK_EDGE, 0, -box.size.y * BLANK_EDGE
			)
			if not box.has_area():
				return is_clipped and control.get_visible_line_count() < control.get_line_count()
			return inked.intersection(frame).get_area() < inked.get_area() / 2.0
	)
	return float(lost.size()) / maxf(letters.size(), 1.0)


static func _text_box(control: Control) -> Rect2:
	if control is RichTextLabel:
		var edge: float = control.get_theme_font_size("normal_font_size") * BLANK_EDGE * 2.0
		var height: float = control.get_content_height() - edge * 2.0
		if (
			control.text.contains("[center]")
			or control.horizontal_alignment
			or not control.is_finished()
		):
			return Rect2(control.size.x / 2.0, edge, 1.0, height)
		return Rect2(0.0, edge, control.get_content_width(), height)
	var size: Vector2 = control.get_theme_font("font").get_multiline_string_size(
		control.atr(control.text),
		HORIZONTAL_ALIGNMENT_LEFT,
		-1,
		control.get_theme_font_size("font_size")
	)
	if not _cuts_itself(control) or control.get("autowrap_mode"):
		size = size.min(control.size)
	size.y *= 1.0 - BLANK_EDGE * 2.0
	var alignment: Variant = control.get("alignment")
	var across: float = [0.0, 0.5, 1.0, 0.0][alignment] if alignment is int else 0.0
	return Rect2((control.size - size) * Vector2(across, 0.5), size)
