extends ResourceFormatLoader
## Tells the engine the type of a script or of the marks by its path, and loads nothing.
##
## The compiler asks at each `preload`, and the engine's own loaders open the file to answer.
## With two in every mark, that made a large game's start half as long again.

var _marks: String


func _init(folder: String) -> void:
	_marks = folder.path_join("marks.tres")


func _get_resource_type(path: String) -> String:
	if path == _marks:
		return "BitMap"
	return "GDScript" if path.ends_with(".gd") else ""


func _recognize_path(_path: String, _type: StringName) -> bool:
	return false
