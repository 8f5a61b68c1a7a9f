extends RandomNumberGenerator
## Tells when the game sets its seed. A generator has this script only under the flag `extra-draws`.

var on_seeded: Callable


func _set(property: StringName, value: Variant) -> bool:
	if property != &"seed":
		return false
	set_seed(value)
	on_seeded.call(self)
	return true
