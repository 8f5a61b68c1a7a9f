extends RefCounted
## Says what a resource is: by its file if it was imported, and otherwise by what it holds.
##
## It keeps only ids and texts. A resource that it kept alive would stay in the engine's cache,
## with whatever the game had done to it.

const GoblinSpelling := preload("../variables/spelling.gd")
const GoblinFacts := preload("facts.gd")
const GoblinShaders := preload("shaders.gd")

const MAX_DEPTH: int = 5
const MAX_KNOWN: int = 20000
## Where a resource is kept, or what it is called, is not seen.
const UNSEEN: PackedStringArray = ["resource_local_to_scene", "resource_name", "script"]
## In microseconds.
const RESOURCE_WORK: float = 4.0
const PROPERTY_WORK: float = 0.15

var work: float = 0.0
## The files of all that has been described since this was last emptied.
var files: Dictionary[String, bool] = {}
var shaders: GoblinShaders = GoblinShaders.new()

var _known: Dictionary[int, GoblinDescription] = {}
## By class, the names of the properties that it saves.
var _properties: Dictionary[String, Array] = {}
var _look: int = 0
var _depth: int = 0


class GoblinDescription:
	var text: String
	var files: Dictionary[String, bool] = {}
	var is_fixed: bool = false
	var look: int = -1
	var digest: int = 0
	## The places of the properties that hold resources, and the descriptions of those.
	var inner_places: Array[int] = []
	var inner_texts: Array = []


## Until this is called again, resources are taken not to change.
func look_anew() -> void:
	_look += 1
	work = 0.0
	if _known.size() > MAX_KNOWN:
		_known.clear()


func of(resource: Resource) -> String:
	if resource == null:
		return ""
	var known: GoblinDescription = _known.get(resource.get_instance_id())
	if known == null:
		known = _begin(resource)
	if not known.is_fixed and known.look != _look:
		if _depth >= MAX_DEPTH:
			return resource.get_class()
		known.look = _look
		var outer_files: Dictionary[String, bool] = files
		files = known.files
		_depth += 1
		_renew(known, resource)
		_depth -= 1
		files = outer_files
	files.merge(known.files)
	return known.text


## Any value as a fact.
func fact(value: Variant) -> Variant:
	if typeof(value) == TYPE_OBJECT:
		return of(value as Resource) if is_instance_valid(value) else ""
	if value is Array and value.any(is_instance_valid):
		return str(value.map(fact))
	return GoblinFacts.spelled(value)


func _begin(resource: Resource) -> GoblinDescription:
	var known: GoblinDescription = GoblinDescription.new()
	_known[resource.get_instance_id()] = known
	var path: String = resource.get_path()
	if path:
		known.files[path.get_slice("::", 0)] = true
	if GoblinSpelling.file_of_asset(resource):
		known.text = path
		known.is_fixed = true
	return known


func _renew(known: GoblinDescription, resource: Resource) -> void:
	work += RESOURCE_WORK
	var summary: String = _summary(resource)
	if summary:
		known.text = "%s(%s)" % [resource.get_class(), summary]
		return
	var names: Array = _properties_of(resource)
	var values: Array = []
	if resource.get_script() == null:
		values = names.map(resource.get)
	else:
		for name: StringName in names:
			values.append(ClassDB.class_get_property(resource, name))
	work += PROPERTY_WORK * names.size()
	var digest: int = values.hash()
	if digest != known.digest:
		known.inner_places.assign(
			range(values.size()).filter(func(at: int) -> bool: return is_instance_valid(values[at]))
		)
	var inner_texts: Array = []
	for place: int in known.inner_places:
		inner_texts.append(fact(values[place]))
	if digest != known.digest or inner_texts != known.inner_texts:
		known.digest = digest
		known.inner_texts = inner_texts
		known.text = _spell(resource.get_class(), names, values)


func _spell(kind: String, names: Array, values: Array) -> String:
	var parts: PackedStringArray = []
	for index: int in names.size():
		var value: Variant = values[index]
		if typeof(value) == TYPE_NIL or (typeof(value) == TYPE_OBJECT and not value):
			continue
		if [value] != [ClassDB.class_get_property_default_value(kind, names[index])]:
			parts.append("%s=%s" % [names[index], fact(value)])
	return "%s(%s)" % [kind, ", ".join(parts)]


## For those whose properties are too big to read, or do not say what they are.
func _summary(resource: Resource) -> String:
	var parts: Array = []
	if resource is Shader:
		parts = [shaders.digest_of(resource)]
	elif resource is ShaderMaterial:
		parts = [of(resource.get_shader())]
		for uniform: StringName in shaders.uniforms_of(resource.get_shader()):
			parts.append(fact(resource.get_shader_parameter(uniform)))
	elif resource is Mesh and resource is not PrimitiveMesh:
		parts = [fact(resource.get_aabb().size)]
		for surface: int in resource.get_surface_count():
			parts.append(of(resource.surface_get_material(surface)))
	elif resource is MultiMesh:
		parts = [of(resource.get_mesh()), resource.get_instance_count()]
		parts.append(resource.get_visible_instance_count())
	elif resource is TileSet:
		parts = [resource.get_tile_size()]
		for index: int in resource.get_source_count():
			var source: TileSetSource = resource.get_source(resource.get_source_id(index))
			if source is TileSetAtlasSource:
				parts.append(of(source.get_texture()))
	elif resource is AudioStreamRandomizer:
		for index: int in resource.get_streams_count():
			parts.append(of(resource.get_stream(index)))
		parts += [fact(resource.get_random_pitch()), fact(resource.get_random_volume_offset_db())]
	else:
		parts = _measures(resource)
	return ", ".join(parts.map(func(part: Variant) -> String: return str(part)))


## Of those that hold raw data, and have no file of their own.
func _measures(resource: Resource) -> Array:
	if resource is FontFile:
		return [resource.get_font_name()]
	if resource is AudioStream:
		return ["%s s" % fact(resource.get_length())]
	if resource is ViewportTexture or resource is ImageTextureLayered or resource is ImageTexture3D:
		return ["made by the game"]
	var is_picture: bool = (
		resource is ImageTexture
		or resource is Image
		or resource is CompressedTexture2D
		or resource is PortableCompressedTexture2D
	)
	return ["%d x %d" % [resource.get_width(), resource.get_height()]] if is_picture else []


func _properties_of(resource: Resource) -> Array:
	var kind: String = resource.get_class()
	if not _properties.has(kind):
		_properties[kind] = []
		for property: Dictionary in ClassDB.class_get_property_list(kind):
			if property.usage & PROPERTY_USAGE_STORAGE and property.name not in UNSEEN:
				_properties[kind].append(StringName(property.name))
	return _properties[kind]
