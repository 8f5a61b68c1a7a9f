extends RefCounted
## Spells the engine's values as facts: a number, a text, a flag, null or a list of numbers.

const GoblinSpelling := preload("../variables/spelling.gd")

## The engine keeps most numbers in 32 bits, and the digits after these are noise.
const PARTS_OF_ONE: float = 10000.0
const MAX_LETTERS: int = 4000
## A longer list is given by a summary and a digest.
const MAX_LISTED: int = 12


static func rounded(number: float) -> float:
	return roundf(number * PARTS_OF_ONE) / PARTS_OF_ONE + 0.0


static func spelled(value: Variant) -> Variant:
	match typeof(value):
		TYPE_NIL, TYPE_BOOL, TYPE_INT:
			pass
		TYPE_FLOAT:
			value = GoblinSpelling.scalar(rounded(value))
		TYPE_STRING, TYPE_STRING_NAME:
			value = _shortened(GoblinSpelling.scalar(value))
		TYPE_VECTOR2, TYPE_VECTOR2I:
			value = _numbers([value.x, value.y])
		TYPE_VECTOR3, TYPE_VECTOR3I:
			value = _numbers([value.x, value.y, value.z])
		TYPE_COLOR:
			value = _numbers([value.r, value.g, value.b, value.a])
		TYPE_RECT2, TYPE_RECT2I:
			value = _numbers([value.position.x, value.position.y, value.size.x, value.size.y])
		_:
			var is_long: bool = typeof(value) >= TYPE_DICTIONARY and value.size() > MAX_LISTED
			value = "%s, %08x" % [_summary(value), hash(value)] if is_long else str(value)
	return value


static func _summary(list: Variant) -> String:
	if list is not PackedVector2Array:
		return "%d values" % list.size()
	var box: Rect2 = Rect2(list[0], Vector2.ZERO)
	for point: Vector2 in list:
		box = box.expand(point)
	var corners: Array = [box.position.x, box.position.y, box.end.x, box.end.y]
	return "%d points between (%.1f, %.1f) and (%.1f, %.1f)" % ([list.size()] + corners)


static func _numbers(numbers: Array) -> Variant:
	for index: int in numbers.size():
		numbers[index] = rounded(numbers[index])
		if not is_finite(numbers[index]):
			return str(numbers)
	return numbers


static func _shortened(text: String) -> String:
	if text.length() <= MAX_LETTERS:
		return text
	# Between two words, since half of a secret could not be recognised and scrubbed.
	return "%s… %08x" % [text.left(maxi(0, text.rfind(" ", MAX_LETTERS))), text.hash()]
