extends RefCounted
## Starts the pilot for a game that was launched with the flag alone.

const GoblinOptions := preload("../options.gd")


## Returns the pilot's port and token, or nothing where goblin is not installed.
static func start(options: GoblinOptions) -> Dictionary:
	var windows: bool = OS.get_name() == "Windows"
	for folder: String in OS.get_environment("PATH").split(";" if windows else ":", false):
		var program: String = folder.path_join("goblin.exe" if windows else "goblin")
		if FileAccess.file_exists(program):
			var args: PackedStringArray = [
				"pilot",
				"--seed",
				str(options.run_seed()),
				"--seconds",
				str(options.seconds()),
				"--game",
				ProjectSettings.globalize_path("res://")
			]
			var process: Dictionary = OS.execute_with_pipe(program, args)
			var json: JSON = JSON.new()
			if process and json.parse(process.stdio.get_line()) == OK and json.data is Dictionary:
				return json.data
			printerr(
				"PlayGoblin: the pilot did not start. ",
				process.stderr.get_line() if process else ""
			)
	return {}
