extends Node
## The autoload. Without [code]--playgoblin[/code] it loads nothing and does nothing.
##
## A game logs an event of its own, with or without the add-on, through
## [code]get_tree().call_group("playgoblin", "log_event", "coin", {"total": 3})[/code],
## and asks whether a bot is playing with [code]get_tree().has_group("playgoblin")[/code].


func _init() -> void:
	var args: PackedStringArray = OS.get_cmdline_args() + OS.get_cmdline_user_args()
	if not args.has("--playgoblin"):
		return
	if not ClassDB.class_exists("Logger"):
		push_error("PlayGoblin needs Godot 4.5 or newer.")
		return
	var session: GDScript = load("res://addons/playgoblin/session.gd")
	if session and session.can_instantiate():
		add_child(session.new(args))
	else:
		# Otherwise the game would run on unwatched, until the launcher gave up on it.
		ready.connect(func() -> void: get_tree().quit(1))
