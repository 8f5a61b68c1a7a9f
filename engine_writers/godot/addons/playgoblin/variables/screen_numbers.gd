extends RefCounted
## The numbers in visible texts and bars, by the names of the nodes that show them.

const GoblinCensus := preload("../sense/census.gd")
const GoblinSpelling := preload("spelling.gd")

const MAX_LOOKED_AT: int = 2000
const MAX_SHOWN: int = 100
## A list of cards may show a hundred costs.
const MAX_OF_A_NAME: int = 12
## A longer text is prose.
const MAX_LETTERS: int = 80
const MAX_IN_A_TEXT: int = 4
const MAX_REMEMBERED: int = 5000
## A longer run of digits does not fit into an integer.
const MAX_DIGITS: int = 18

## How many nodes the last reading looked at.
var looked_at: int = 0
var is_whole: bool = true

var _census: GoblinCensus
var _number: RegEx = RegEx.create_from_string(
	r"((?<![\w)])[-−]\p{Sc}?)?((?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?)"
)
## The digits of a code or a secret could not be scrubbed once they are numbers.
var _code: RegEx = RegEx.create_from_string(
	(
		r"(?i)(?:token|secret|password|api[_-]?key)\W?\s?[=:]\s?\S{8,}|bearer\s\S{8,}|://\S+"
		+ r"|(?=[\w-]{10})[\w-]*\d[_-]*[a-z][\w-]*\d[\w-]*|(?=[\w-]{16})[\w-]*[a-z][\w-]*"
	)
)
## By a text, its one number, its list of them, or null.
var _parsed: Dictionary[String, Variant] = {}
var _is_generic: Dictionary[StringName, bool] = {}


func _init(census: GoblinCensus) -> void:
	_census = census


## A text with several numbers, such as 30/50, gives a list.
func read() -> Dictionary:
	var shown: Dictionary = {}
	var counts: Dictionary[String, int] = {}
	var nodes: Array = _census.texts() + _census.bars()
	is_whole = nodes.size() <= MAX_LOOKED_AT
	looked_at = mini(nodes.size(), MAX_LOOKED_AT)
	for node: Node in nodes if is_whole else nodes.slice(0, MAX_LOOKED_AT):
		if not node.is_visible_in_tree():
			continue
		var numbers: Variant = node.get_value() if node is Range else _numbers_in(node)
		if numbers == null:
			continue
		var name: String = _name_of(node)
		var number: int = counts.get(name, 0) + 1
		counts[name] = number
		if number > MAX_OF_A_NAME or shown.size() == MAX_SHOWN:
			is_whole = false
		else:
			shown[name if number == 1 else "%s_%d" % [name, number]] = numbers
	return shown


func _numbers_in(node: Node) -> Variant:
	var text: String = node.get_parsed_text() if node is RichTextLabel else node.get_text()
	if text.length() > MAX_LETTERS:
		return null
	if not _parsed.has(text):
		if _parsed.size() == MAX_REMEMBERED:
			_parsed.clear()
		var plain: String = _code.sub(text, " ", true)
		var numbers: Array = _number.search_all(plain).slice(0, MAX_IN_A_TEXT).map(_to_number)
		_parsed[text] = numbers if numbers.size() > 1 else numbers.pop_back()
	return _parsed[text]


static func _to_number(found: RegExMatch) -> Variant:
	var digits: String = (
		("-" if found.get_string(1) else "") + found.get_string(2).remove_chars(",")
	)
	if "." in digits or digits.length() > MAX_DIGITS:
		return digits.to_float()
	return digits.to_int()


## A node that its maker left as Label2 is called by the nearest named node above it.
func _name_of(node: Node) -> String:
	var named: Node = node
	while named.get_parent() and _has_generic_name(named):
		named = named.get_parent()
	return GoblinSpelling.word(named.get_name())


func _has_generic_name(node: Node) -> bool:
	var name: StringName = node.get_name()
	if not _is_generic.has(name):
		if not GoblinSpelling.word(name):
			return true
		_is_generic[name] = (
			ClassDB.class_exists(name) or ClassDB.class_exists(name.rstrip("0123456789"))
		)
	return _is_generic[name]
