extends RefCounted
## Which of the engine's classes are seen, and which of their properties a player would notice.

const GoblinKind := preload("kinds.gd")

## Each word is a property, or `fact=property`. A class has those of its bases as well.
## `*` marks a resource, and `!` a property without which the node draws nothing.
const SEEN: Dictionary[String, String] = {
	"Sprite2D":
	"!*image=texture frame flipped=flip_h upside_down=flip_v offset centered hframes vframes",
	"AnimatedSprite2D":
	"animation frame flipped=flip_h upside_down=flip_v offset centered speed=speed_scale",
	"Polygon2D": "!points=polygon fill=color *image=texture offset",
	"Line2D": "!points width fill=default_color *gradient *image=texture closed",
	"MeshInstance2D": "!*mesh *image=texture",
	"MultiMeshInstance2D": "!*mesh=multimesh *image=texture",
	"TileMapLayer": "!enabled *image=tile_set y_sort_origin",
	"TouchScreenButton": "!*image=texture_normal",
	"CPUParticles2D":
	(
		"emitting amount lifetime one_shot speed=speed_scale *image=texture fill=color direction "
		+ "spread gravity initial_velocity_max scale_amount_max *color_ramp"
	),
	"GPUParticles2D":
	"emitting amount lifetime one_shot speed=speed_scale *image=texture *process_material",
	"Light2D": "!enabled fill=color energy shadows=shadow_enabled blend_mode",
	"PointLight2D": "*image=texture texture_scale offset",
	"CanvasModulate": "fill=color",
	"Camera2D": "zoom offset",
	"Label":
	"!text horizontal_alignment vertical_alignment uppercase visible_ratio *label_settings",
	"RichTextLabel": "visible_ratio",
	"BaseButton": "disabled pressed=button_pressed tooltip=tooltip_text",
	"Button": "text *image=icon flat alignment",
	"LinkButton": "text",
	"TextureButton":
	(
		"*image=texture_normal *texture_pressed *texture_hover *texture_disabled flipped=flip_h "
		+ "upside_down=flip_v"
	),
	"LineEdit": "text placeholder=placeholder_text editable secret",
	"TextEdit": "text placeholder=placeholder_text editable",
	"ProgressBar": "value min_value max_value show_percentage fill_mode",
	"TextureProgressBar":
	(
		"value min_value max_value fill_mode *image=texture_progress *texture_under *texture_over "
		+ "fill=tint_progress"
	),
	"Slider": "value min_value max_value editable",
	"ScrollBar": "value",
	"TextureRect": "!*image=texture flipped=flip_h upside_down=flip_v stretch_mode",
	"NinePatchRect": "!*image=texture region=region_rect",
	"ColorRect": "fill=color",
	"Panel": "",
	"PanelContainer": "",
	"Separator": "",
	"ItemList": "",
	"Tree": "",
	"TabBar": "value=current_tab",
	"VideoStreamPlayer": "!*video=stream",
	"GeometryInstance3D": "*material=material_override *material_overlay transparency cast_shadow",
	"MeshInstance3D": "!*mesh",
	"MultiMeshInstance3D": "!*mesh=multimesh",
	"SpriteBase3D": "colour=modulate flipped=flip_h upside_down=flip_v offset pixel_size billboard",
	"Sprite3D": "!*image=texture frame hframes vframes",
	"AnimatedSprite3D": "animation frame speed=speed_scale",
	"Label3D": "!text colour=modulate *font font_size pixel_size billboard",
	"CSGShape3D": "operation",
	"CSGBox3D": "size *surface=material",
	"CSGSphere3D": "radius *surface=material",
	"CSGCylinder3D": "radius height *surface=material",
	"CSGTorus3D": "inner_radius outer_radius *surface=material",
	"CSGPolygon3D": "points=polygon depth *surface=material",
	"CSGMesh3D": "*mesh *surface=material",
	"CPUParticles3D":
	"emitting amount lifetime one_shot speed=speed_scale *mesh fill=color direction gravity",
	"GPUParticles3D":
	"emitting amount lifetime one_shot speed=speed_scale *mesh=draw_pass_1 *process_material",
	"GridMap": "cell_size",
	"Decal": "!*image=texture_albedo size colour=modulate",
	"Light3D": "colour=light_color energy=light_energy shadows=shadow_enabled",
	"OmniLight3D": "range=omni_range",
	"SpotLight3D": "range=spot_range angle=spot_angle",
	"Camera3D": "!current zoom=fov projection size near far cull_mask *environment",
	"WorldEnvironment": "!*environment *camera_attributes",
	"Window": "!visible title size",
	"AnimationPlayer": "!animation=assigned_animation speed=speed_scale",
	"AnimationTree": "!active",
}

static var _known: Dictionary[String, GoblinKind] = {}

var is_seen: bool = false
## The names of its facts, and the property of each.
var names: Array = []
var properties: Array = []
## Places in those two lists. The first is -1 if it needs nothing to be drawn.
var needed: int = -1
var resources: Array[int] = []
var text: int = -1


static func of(engines_class: String) -> GoblinKind:
	if not _known.has(engines_class):
		_known[engines_class] = GoblinKind.new(engines_class)
	return _known[engines_class]


func _init(engines_class: String) -> void:
	while engines_class:
		is_seen = is_seen or SEEN.has(engines_class)
		for word: String in SEEN.get(engines_class, "").split(" ", false):
			if "!" in word:
				needed = names.size()
			if "*" in word:
				resources.append(names.size())
			var parts: PackedStringArray = word.lstrip("!*").split("=")
			names.append(parts[0])
			properties.append(StringName(parts[-1]))
		engines_class = ClassDB.get_parent_class(engines_class)
	text = names.find("text")


func values_of(node: Node) -> Array:
	if node.get_script() == null:
		return properties.map(node.get)
	# This way round, the game's own _get() is not asked.
	var values: Array = []
	for property: StringName in properties:
		values.append(ClassDB.class_get_property(node, property))
	return values
