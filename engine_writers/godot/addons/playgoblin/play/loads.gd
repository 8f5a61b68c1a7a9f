extends RefCounted
## Stands in for ResourceLoader.load_threaded_request in the launcher's copy of a project.
##
## A thread does not fast-forward, so its load would end on another frame in every run of a tape.

const PATIENCE_MS: int = 15000


static func request(
	path: String,
	type_hint: String = "",
	use_sub_threads: bool = false,
	cache_mode: ResourceLoader.CacheMode = ResourceLoader.CACHE_MODE_REUSE
) -> Error:
	var error: Error = ResourceLoader.load_threaded_request(
		path, type_hint, use_sub_threads, cache_mode
	)
	var deadline: int = Time.get_ticks_msec() + PATIENCE_MS
	while error == OK and Time.get_ticks_msec() < deadline:
		if ResourceLoader.load_threaded_get_status(path) != ResourceLoader.THREAD_LOAD_IN_PROGRESS:
			break
		OS.delay_msec(1)
	return error
