extends RefCounted
## Writes text the first time that it is seen to stay on screen.

const GoblinRunLog := preload("run_log.gd")
const GoblinCensus := preload("../sense/census.gd")
const GoblinScreen := preload("../sense/screen.gd")

const MAX_TEXTS: int = 5000

var _run: GoblinRunLog
var _census: GoblinCensus
var _digits: RegEx = RegEx.create_from_string("\\d+")
var _key: RegEx = RegEx.create_from_string("^([A-Za-z][A-Za-z0-9]*[_.])[\\w.]*\\w$")
var _capitals: RegEx = RegEx.create_from_string("^[A-Z]{2,}(_[A-Z0-9]+)*_[A-Z]{2,}[A-Z0-9_]*$")
var _handled: Dictionary[int, String] = {}
var _glimpsed: Dictionary[int, String] = {}
var _written: Dictionary[String, bool] = {}


func _init(run: GoblinRunLog, census: GoblinCensus) -> void:
	_run = run
	_census = census


## Returns whether anything new was written.
func scan() -> bool:
	var before: int = _written.size()
	var glimpsed: Dictionary[int, String] = {}
	for node: Node in _census.texts():
		if not node.is_visible_in_tree():
			continue
		var id: int = node.get_instance_id()
		var text: String = GoblinScreen.text_of(node)
		if text == _handled.get(id, "") or not GoblinScreen.is_shown(node):
			continue
		# Two scans in a row: the editor's filler often shows for a frame before a script sets it.
		glimpsed[id] = text
		if _glimpsed.get(id, "") == text:
			_handled[id] = text
			_write(node, text)
	_glimpsed = glimpsed
	return _written.size() > before


func _write(node: Node, text: String) -> void:
	var path: String = node.get_path()
	var key: String = _digits.sub(path + "\n" + text, "", true)
	if text and not _written.has(key) and _written.size() < MAX_TEXTS:
		_written[key] = true
		var data: Dictionary = {"path": path}
		var button: Node = node if node is BaseButton else node.get_parent()
		if button is BaseButton and button.disabled:
			data.disabled = true
		var doubts: Dictionary = {"like_key": _like_key(text), "no_glyph": _no_glyph(node, text)}
		for field: String in doubts:
			if doubts[field]:
				data[field] = doubts[field]
		_run.write("text", text, [], data)


## A key of the game's translations that has the same first word, or is in capitals as this is.
func _like_key(text: String) -> String:
	var words: RegExMatch = _key.search(text)
	var like: String = ""
	var is_in_capitals: bool = _capitals.search(text) != null
	for locale: String in TranslationServer.get_loaded_locales() if words else PackedStringArray():
		var table: Translation = TranslationServer.get_translation_object(locale)
		if text in table.get_translated_message_list():
			return ""
		# An imported table keeps only hashes of its keys.
		if table is OptimizedTranslation and is_in_capitals:
			like = text
		for key: String in [] if table is OptimizedTranslation else table.get_message_list():
			var are_capitals: bool = is_in_capitals and key == key.to_upper()
			like = key if are_capitals or key.begins_with(words.get_string(1)) else like
	return like


## The letters that its font lacks, unless the system's fonts may stand in.
static func _no_glyph(node: Node, text: String) -> String:
	if node is not Control:
		return ""
	var font: Font = node.get_theme_font("normal_font" if node is RichTextLabel else "font")
	if node is Label and node.label_settings and node.label_settings.font:
		font = node.label_settings.font
	var missing: String = ""
	var is_marked_up: bool = node is RichTextLabel and node.text.contains("[font")
	for letter: String in "" if is_marked_up or _may_borrow(font) else text:
		if letter > " " and letter not in missing and not font.has_char(letter.unicode_at(0)):
			missing += letter
	return missing


static func _may_borrow(font: Font) -> bool:
	var base: Font = font.base_font if font is FontVariation else font
	return base is not FontFile or base.allow_system_fallback or base.fallbacks.any(_may_borrow)
