extends RefCounted
## What a control takes from its themes and overrides, item by item.

const GoblinDescriptions := preload("descriptions.gd")

const DEFAULT: String = "default"
## In microseconds.
const ITEM_WORK: float = 3.0
## By the type of an item, what its fact begins with and the method that gives it.
const TYPES: Dictionary[int, Array] = {
	Theme.DATA_TYPE_COLOR: ["theme.", &"get_theme_color"],
	Theme.DATA_TYPE_CONSTANT: ["theme.", &"get_theme_constant"],
	Theme.DATA_TYPE_FONT: ["theme.", &"get_theme_font"],
	Theme.DATA_TYPE_FONT_SIZE: ["theme.", &"get_theme_font_size"],
	Theme.DATA_TYPE_ICON: ["icon.", &"get_theme_icon"],
	Theme.DATA_TYPE_STYLEBOX: ["style.", &"get_theme_stylebox"],
}

## By class and fact: the method, the item, and the id of the engine's own resource, or 0.
static var _items: Dictionary[String, Dictionary] = {}


static func facts_of(control: Control, descriptions: GoblinDescriptions) -> Dictionary:
	var items: Dictionary = _items_of(control.get_class())
	var facts: Dictionary = {}
	for name: String in items:
		var item: Array = items[name]
		var value: Variant = control.call(item[0], item[1])
		var is_default: bool = value is Resource and value.get_instance_id() == item[2]
		facts[name] = DEFAULT if is_default else descriptions.fact(value)
	descriptions.work += ITEM_WORK * items.size()
	return facts


static func _items_of(engines_class: String) -> Dictionary:
	if _items.has(engines_class):
		return _items[engines_class]
	var theme: Theme = ThemeDB.get_default_theme()
	var items: Dictionary = {}
	var each: String = engines_class
	while each:
		for type: int in TYPES:
			for item: String in theme.get_theme_item_list(type, each):
				var value: Variant = theme.get_theme_item(type, item, each)
				var id: int = value.get_instance_id() if value is Resource else 0
				items.get_or_add(TYPES[type][0] + item, [TYPES[type][1], StringName(item), id])
		each = ClassDB.get_parent_class(each)
	_items[engines_class] = items
	return items
