extends RefCounted
## One thing that has variables: an autoload, a node, a class or the screen.

const GoblinMembers := preload("../sense/members.gd")

## A class answers to this root too, so that it is not counted among its own objects.
const CLASS_ROOT: String = "class"

## Such as Slime#2.
var name: String
## The first is the one in its name.
var roots: Array
## Of its node or script. It is an id, so that nothing is kept alive. The screen has none.
var id: int = 0
## The id of its script, if it has one.
var kind: int = 0
## Whether it lasts for the whole game, as an autoload does.
var is_global: bool = false
## Whether the log has told of it.
var is_announced: bool = false
## The paths whose values the watch writes. The general record leaves those alone.
var watched_paths: Dictionary[String, bool] = {}


func _init(its_name: String, its_roots: Array, its_object: Object) -> void:
	name = its_name
	roots = its_roots
	if its_object:
		id = its_object.get_instance_id()
		var script: Script = its_object if its_object is Script else its_object.get_script()
		kind = script.get_instance_id() if script else 0


func object() -> Object:
	return instance_from_id(id)


## The root that all holders with its script share.
func kind_root() -> String:
	var title: String = GoblinMembers.of(instance_from_id(kind)).title if kind else ""
	return title if title in roots else roots[0]


func is_class_holder() -> bool:
	return CLASS_ROOT in roots


func is_present() -> bool:
	var found: Object = object()
	if found is Node:
		return found.is_inside_tree() and not found.is_queued_for_deletion()
	return found != null or id == 0
