extends RefCounted
## Answers the pilot's questions. docs/PROTOCOL.md describes each.

const GoblinGame := preload("../game.gd")
const GoblinBindings := preload("../sense/bindings.gd")
const GoblinBodies := preload("../sense/bodies.gd")
const GoblinButtons := preload("../sense/buttons.gd")
const GoblinFaces2D := preload("../sense/faces_2d.gd")
const GoblinFaces3D := preload("../sense/faces_3d.gd")
const GoblinFinder := preload("../sense/finder.gd")
const GoblinInspector := preload("../sense/inspector.gd")
const GoblinLook := preload("../sense/look.gd")
const GoblinMembers := preload("../sense/members.gd")
const GoblinRays := preload("../sense/rays.gd")
const GoblinScreen := preload("../sense/screen.gd")
const GoblinScripts := preload("../sense/scripts.gd")
const GoblinTargets := preload("../sense/targets.gd")
const GoblinTrialLayout := preload("../sense/trial_layout.gd")
const GoblinWalls := preload("../sense/walls.gd")
const GoblinSpace := preload("../sense/space.gd")

const SUPPORTED: PackedStringArray = [
	"step",
	"steps",
	"end",
	"scripts",
	"bindings",
	"bodies",
	"follow",
	"rays",
	"faces",
	"walls",
	"bounds",
	"screen",
	"contacts",
	"picture",
	"film",
	"show",
	"hand_over",
	"event",
	"targets",
	"variables",
	"changes",
	"find",
	"flush",
	"typing",
	"inspect",
	"names",
	"lay_out",
	"cut_texts"
]

var _game: GoblinGame
var _scenery: RefCounted
var _scenery_load: int = -1
var _layout: GoblinTrialLayout = GoblinTrialLayout.new()


func _init(game: GoblinGame) -> void:
	_game = game


func answer(request: Dictionary) -> Dictionary:
	if request.do not in SUPPORTED or not has_method("_" + request.do):
		return {"error": "unknown request"}
	return call("_" + request.do, request)


## The answer to a step.
func state() -> Dictionary:
	var reply: Dictionary = {
		"frame": _game.run.frame,
		"t": _game.run.t,
		"scene": _game.scenes.current,
		"loads": _game.scenes.loads,
		"paused": _game.is_paused(),
		"captured": Input.mouse_mode == Input.MOUSE_MODE_CAPTURED,
	}
	if _game.scenes.outer:
		reply.outer_scene = _game.scenes.outer
	for window: Window in [_game.tree.root] + _game.tree.root.get_embedded_subwindows():
		if window.gui_get_focus_owner() is BaseButton:
			reply.focus = str(window.gui_get_focus_owner().get_path())
	var hovered: BaseButton = GoblinButtons.hovered(_game.tree.root)
	reply.hovered = str(hovered.get_path()) if hovered else ""
	reply.blocks = _game.code.take_untold()
	var viewport: Viewport = _main_viewport()
	if _game.player.is_here():
		var body: Node = _game.player.body
		viewport = body.get_viewport()
		reply.player = {
			"pos": _game.run.player_pos,
			"grounded": _game.player.grounded,
			"heading": GoblinSpace.heading_of(body)
		}
	var camera: Camera3D = viewport.get_camera_3d()
	if camera and camera.global_transform.is_finite():
		reply.camera = {
			"pos": GoblinSpace.rounded(camera.global_position),
			"heading": GoblinSpace.heading_of(camera)
		}
	return reply


## A game may draw its 3D world in a viewport of its own. A small one is a portrait or a map.
func _main_viewport() -> Viewport:
	var root: Window = _game.tree.root
	if root.get_camera_3d() == null:
		for viewport: SubViewport in _game.census.sub_viewports():
			var shown: Rect2 = GoblinScreen.to_window(viewport.get_visible_rect(), viewport)
			if viewport.get_camera_3d() and shown.get_area() > root.size.x * root.size.y / 2.0:
				return viewport
	return root


func _scripts(request: Dictionary) -> Dictionary:
	GoblinScripts.learn(request.facts)
	GoblinMembers.forget()
	_game.census.sort_by_scripts(_game.tree.root)
	return {}


func _bindings(_request: Dictionary) -> Dictionary:
	return {"bindings": GoblinBindings.describe(_game.census.named_keys.keys())}


func _bodies(_request: Dictionary) -> Dictionary:
	return {"bodies": GoblinBodies.candidates(_game.census)}


func _follow(request: Dictionary) -> Dictionary:
	var body: Node = _game.tree.root.get_node_or_null(request.path)
	if body is not Node2D and body is not Node3D:
		return {"error": "no such body"}
	_game.player.follow(body, request.gravity, request.guessed)
	return {"body": _game.player.description, "state": state()}


func _rays(request: Dictionary) -> Dictionary:
	if not _game.player.is_here():
		return {"error": "no body is followed"}
	return GoblinRays.cast(
		_game.player.body, _game.census.bodies(), request.rays, request.from_inside
	)


func _faces(request: Dictionary) -> Dictionary:
	if not _game.player.is_here():
		return {"error": "no body is followed"}
	if _scenery_load != _game.scenes.loads:
		_scenery_load = _game.scenes.loads
		var root: Window = _game.tree.root
		_scenery = (
			GoblinFaces3D.new(root) if _game.player.body is Node3D else GoblinFaces2D.new(root)
		)
	return {
		"faces":
		request.columns.map(func(at: Array) -> Array: return _scenery.in_column(at[0], at[1]))
	}


func _walls(_request: Dictionary) -> Dictionary:
	if not _game.player.is_here():
		return {"error": "no body is followed"}
	return {"walls": GoblinWalls.new().describe(_game.tree.root, _game.player.body)}


func _bounds(_request: Dictionary) -> Dictionary:
	return {"bounds": GoblinFaces2D.new(_game.tree.root).bounds()}


func _screen(request: Dictionary) -> Dictionary:
	var texts: PackedStringArray = []
	for node: Node in _game.census.texts():
		var control: Control = node as Control
		if control and control.is_visible_in_tree() and GoblinScreen.is_shown(control):
			texts.append(GoblinScreen.text_of(control))
	var size: Vector2i = _game.tree.root.size
	return {
		"size": [size.x, size.y],
		"buttons": GoblinButtons.describe(GoblinButtons.shown(_game.census), _game.census),
		"texts": texts,
		"cut": _game.cut_texts.awaited(),
		"aimed_at": GoblinButtons.aimed_at(_game.hands.pointer, _game.census, _game.tree.root),
		"look": GoblinLook.of(_game.tree.root, _game.census) if request.get("look") else "",
	}


func _targets(request: Dictionary) -> Dictionary:
	var player: Node = _game.player.body if _game.player.is_here() else null
	var targets: Array = GoblinTargets.describe(_game.census, _game.tree.root, player)
	for target: Dictionary in targets if request.get("holders") else []:
		target.holders = _game.variables.holders_at(_game.tree.root.get_node(target.path))
	return {"targets": targets}


func _variables(request: Dictionary) -> Dictionary:
	return {"variables": _game.variables.read(request.names)}


func _changes(_request: Dictionary) -> Dictionary:
	return _game.changes.read() if _game.changes else {"error": "the flag compared is not set"}


func _find(request: Dictionary) -> Dictionary:
	return GoblinFinder.find(request.word, _game.tree.root, _game.hands.pointer)


func _flush(_request: Dictionary) -> Dictionary:
	_game.run.flush()
	return {}


func _inspect(request: Dictionary) -> Dictionary:
	# A log that grows shows the launcher that a long sweep has not hung.
	_game.run.write("scene_met", request.path)
	_game.run.flush()
	return GoblinInspector.inspect(request.path)


func _names(request: Dictionary) -> Dictionary:
	return GoblinInspector.names(request.methods)


func _lay_out(request: Dictionary) -> Dictionary:
	_layout.lay_out(_game.tree, request.path, request.texts)
	return {}


func _cut_texts(_request: Dictionary) -> Dictionary:
	return {"cuts": _layout.cut_texts()}


func _contacts(_request: Dictionary) -> Dictionary:
	var colliders: Array[Node] = _game.player.touching()
	var body: Node = _game.player.body
	var is_character: bool = body is CharacterBody2D or body is CharacterBody3D
	var velocity: Variant = body.velocity if is_character else Vector2.ZERO
	return {
		"touching": colliders.map(func(node: Node) -> String: return node.get_path()),
		"urged": str(Vector2(velocity.x, velocity.z if velocity is Vector3 else 0.0).sign()),
	}


func _picture(_request: Dictionary) -> Dictionary:
	return {"file": _game.pictures.take()}


func _film(_request: Dictionary) -> Dictionary:
	_game.pictures.film()
	return {}


func _show(_request: Dictionary) -> Dictionary:
	_game.show()
	return {}


## The data comes as JSON text, since Godot's parser would turn every integer into a float.
func _event(request: Dictionary) -> Dictionary:
	_game.run.write_encoded(request.type, request.detail, request.pos, request.data)
	return {}
