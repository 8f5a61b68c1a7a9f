extends RefCounted
## Stands in for the machine's date, in step with the ticks. The time zone is UTC.

const GoblinClock := preload("clock.gd")

## The unix time at tick zero. A start from a save sets a later one.
static var launched_at_s: float = 1800000000.0


static func get_unix_time_from_system() -> float:
	return launched_at_s + GoblinClock.get_ticks_usec() / 1000000.0


static func get_time_zone_from_system() -> Dictionary:
	return {"bias": 0, "name": "UTC"}


static func get_datetime_dict_from_system(_utc: bool = false) -> Dictionary:
	return Time.get_datetime_dict_from_unix_time(whole_seconds()).merged({"dst": false})


static func get_date_dict_from_system(_utc: bool = false) -> Dictionary:
	return Time.get_date_dict_from_unix_time(whole_seconds())


static func get_time_dict_from_system(_utc: bool = false) -> Dictionary:
	return Time.get_time_dict_from_unix_time(whole_seconds())


static func get_datetime_string_from_system(_utc: bool = false, use_space: bool = false) -> String:
	return Time.get_datetime_string_from_unix_time(whole_seconds(), use_space)


static func get_date_string_from_system(_utc: bool = false) -> String:
	return Time.get_date_string_from_unix_time(whole_seconds())


static func get_time_string_from_system(_utc: bool = false) -> String:
	return Time.get_time_string_from_unix_time(whole_seconds())


static func whole_seconds() -> int:
	return floori(get_unix_time_from_system())
