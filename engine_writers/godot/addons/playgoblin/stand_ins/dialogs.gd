extends RefCounted
## Answers for the system's own dialogs, which input cannot reach and which may stop the game. The
## launcher's copy of a project calls these in place of the engine's functions.


static func keep_in(window: Window) -> void:
	if not window.visible:
		window.force_native = false
	if window is FileDialog:
		window.use_native_dialog = false
		var cancel: Callable = _cancel_if_outside.bind(window)
		if not window.about_to_popup.is_connected(cancel):
			window.about_to_popup.connect(cancel, CONNECT_DEFERRED)


static func alert(_text: String, _title: String = "") -> void:
	pass


static func dialog_show(
	_title: String, _text: String, _buttons: PackedStringArray, callback: Callable
) -> Error:
	return _answer(callback, [0])


static func dialog_input_text(
	_title: String, _text: String, offered: String, callback: Callable
) -> Error:
	return _answer(callback, [offered])


static func file_dialog_show(...args: Array) -> Error:
	return _answer(args[6], [false, PackedStringArray(), 0])


static func file_dialog_with_options_show(...args: Array) -> Error:
	return _answer(args[8], [false, PackedStringArray(), 0, {}])


static func _answer(callback: Callable, answer: Array) -> Error:
	if callback.is_valid():
		callback.bindv(answer).call_deferred()
	return OK


## One that shows the whole disk could delete or overwrite the user's own files.
static func _cancel_if_outside(dialog: FileDialog) -> void:
	if dialog.access == FileDialog.ACCESS_FILESYSTEM:
		dialog.hide()
		dialog.canceled.emit()
