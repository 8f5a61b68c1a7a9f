extends RefCounted
## Keeps the game from reaching beyond its box. The launcher's copy of a project calls these in
## place of the engine's own functions.

## An empty label is no valid name, so looking it up fails without a query.
const NOWHERE: String = "blocked..invalid"

## "open"; "isolated", where the system stops every call; or "cut", where this script must.
static var network: String = "open"
static var is_export: bool = false
## Told the host of each call that fails.
static var on_blocked: Callable
static var _switches: Switches = Switches.new()


## Takes what a script sets on the engine, since errors that it muted would reach no logger.
class Switches:
	var print_error_messages: bool = true


static func engine() -> Switches:
	return _switches


static func set_print_error_messages(enabled: bool) -> void:
	_switches.print_error_messages = enabled


## Wraps the address of each call that opens a connection.
static func address(wanted: Variant) -> Variant:
	if network == "open" or wanted is not String:
		return wanted
	var text: String = wanted
	var scheme: String = text.get_slice("://", 0) + "://" if "://" in text else ""
	_tell(text.trim_prefix(scheme).get_slice("/", 0))
	return scheme + NOWHERE if network == "cut" else text


## A request needs its node in the tree, so none is missed, whatever language it is made in.
static func guard(node: Node) -> void:
	var request: HTTPRequest = node as HTTPRequest
	if request and not request.request_completed.is_connected(_on_request_completed):
		request.request_completed.connect(_on_request_completed)
		if network == "cut":
			request.set_http_proxy(NOWHERE, 1)
			request.set_https_proxy(NOWHERE, 1)


## An export is played by the editor's program, which would otherwise own up to that.
static func has_feature(tag: String) -> bool:
	return OS.has_feature(tag) and not (is_export and tag in ["editor", "editor_runtime"])


static func shell_open(_uri: String) -> Error:
	return OK


## Windows finds Documents and its kin without asking the environment.
static func get_system_dir(which: OS.SystemDir, _shared_storage: bool = true) -> String:
	var folder: String = OS.get_environment("HOME").path_join("folder-%d" % which)
	DirAccess.make_dir_recursive_absolute(folder)
	return folder


static func _on_request_completed(
	result: int, _code: int, _headers: PackedStringArray, _body: PackedByteArray
) -> void:
	if result != HTTPRequest.RESULT_SUCCESS:
		_tell("")


static func _tell(host: String) -> void:
	if on_blocked.is_valid():
		on_blocked.call(host)
