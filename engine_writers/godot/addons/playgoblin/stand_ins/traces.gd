extends RefCounted
## Filters that take the bot out of the stacks and connections that a game asks for.

const IN_THE_COPY: String = "res://.godot/playgoblin/"


static func is_games_frame(frame: Dictionary) -> bool:
	return not frame.source.begins_with(IN_THE_COPY)


static func is_games_connection(connection: Dictionary) -> bool:
	var callable: Callable = connection.callable
	var listener: Object = callable.get_object()
	var script: Script = listener if listener is Script or not listener else listener.get_script()
	return script == null or not script.resource_path.begins_with(IN_THE_COPY)
