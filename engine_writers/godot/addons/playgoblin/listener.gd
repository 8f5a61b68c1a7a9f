extends Node
## The one member of the group "playgoblin", through which a game talks to the bot.

const GoblinRunLog := preload("record/run_log.gd")

var _run: GoblinRunLog


func _init(run: GoblinRunLog) -> void:
	_run = run
	name = "PlayGoblinListener"
	add_to_group("playgoblin")


func log_event(type: String, data: Variant = null) -> void:
	var reserved: bool = type in GoblinRunLog.PROTOCOL_TYPES
	_run.write(("game_" + type) if reserved else type, "", _run.player_pos, data)
