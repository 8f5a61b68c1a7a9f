extends Node
## The autoload. It starts a run if it is asked to, and leaves the tree before the game enters it.
##
## A game logs an event of its own, with or without the add-on, through
## [code]get_tree().call_group("playgoblin", "log_event", "coin", {"total": 3})[/code],
## and asks whether a bot is playing with [code]get_tree().has_group("playgoblin")[/code].

const WARNINGS: String = "debug/gdscript/warnings/enable"
## The launcher leaves its flags here, since a game may read its command line.
const LAUNCHERS_FLAGS: String = "flags.json"


func _init() -> void:
	var tree: SceneTree = Engine.get_main_loop() as SceneTree
	@warning_ignore("return_value_discarded")
	tree.root.tree_entered.connect(_leave, CONNECT_ONE_SHOT)
	var script: Script = get_script()
	var folder: String = script.resource_path.get_base_dir()
	var args: PackedStringArray = OS.get_cmdline_args() + OS.get_cmdline_user_args()
	if FileAccess.file_exists(folder.path_join(LAUNCHERS_FLAGS)):
		var flags: String = FileAccess.get_file_as_string(folder.path_join(LAUNCHERS_FLAGS))
		var listed: Array = JSON.parse_string(flags)
		args = PackedStringArray(listed) + args
		ProjectSettings.set_setting("autoload/PlayGoblin", null)
	if not args.has("--playgoblin"):
		return
	if not ClassDB.class_exists("Logger"):
		push_error("PlayGoblin needs Godot 4.5 or newer.")
		return
	# A project can make any warning an error, in add-ons too.
	var has_warnings: Variant = ProjectSettings.get_setting(WARNINGS, true)
	_set_warnings(false)
	var known_types: GDScript = load(folder.path_join("known_types.gd"))
	var loader: ResourceFormatLoader = known_types.call(&"new", folder)
	ResourceLoader.add_resource_format_loader(loader, true)
	var session: GDScript = load(folder.path_join("session.gd"))
	if session and session.can_instantiate():
		session.call(&"new", tree, args)
	else:
		# Otherwise the game would run on unwatched, until the launcher gave up on it.
		tree.quit(1)
	_set_warnings(has_warnings)


func _leave() -> void:
	get_parent().remove_child(self)
	free.call_deferred()


func _set_warnings(enabled: Variant) -> void:
	ProjectSettings.set_setting(WARNINGS, enabled)
	ProjectSettings.settings_changed.emit()
