extends RefCounted
## Describes an ordinary screen where the real one is virtual or absent. Its clipboard is its own.

const GoblinClock := preload("clock.gd")

const SCREEN: Vector2i = Vector2i(2560, 1440)
const WINDOWS_SCREEN: int = DisplayServer.SCREEN_OF_MAIN_WINDOW

static var _is_headless: bool = DisplayServer.get_name() == "headless"
static var _mode: DisplayServer.WindowMode = DisplayServer.WINDOW_MODE_WINDOWED
static var _clipboard: String = ""


## A virtual display says NaN.
static func screen_get_refresh_rate(_screen: int = WINDOWS_SCREEN) -> float:
	return GoblinClock.get_frames_per_second()


static func get_screen_count() -> int:
	return maxi(1, DisplayServer.get_screen_count())


static func screen_get_size(screen: int = WINDOWS_SCREEN) -> Vector2i:
	return SCREEN if _is_headless else DisplayServer.screen_get_size(screen)


static func screen_get_usable_rect(screen: int = WINDOWS_SCREEN) -> Rect2i:
	if _is_headless:
		return Rect2i(Vector2i.ZERO, SCREEN)
	return DisplayServer.screen_get_usable_rect(screen)


static func get_display_safe_area() -> Rect2i:
	return screen_get_usable_rect() if _is_headless else DisplayServer.get_display_safe_area()


static func window_get_size(window: int = 0) -> Vector2i:
	if _is_headless:
		return (Engine.get_main_loop() as SceneTree).root.size
	return DisplayServer.window_get_size(window)


## With no display, the engine says that the window is minimized.
static func window_get_mode(window: int = 0) -> DisplayServer.WindowMode:
	return _mode if _is_headless else DisplayServer.window_get_mode(window)


static func window_set_mode(mode: DisplayServer.WindowMode, window: int = 0) -> void:
	_mode = mode
	DisplayServer.window_set_mode(mode, window)


static func clipboard_get() -> String:
	return _clipboard


static func clipboard_set(text: String) -> void:
	_clipboard = text


static func clipboard_has() -> bool:
	return not _clipboard.is_empty()
