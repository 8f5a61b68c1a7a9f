extends RefCounted
## Stands in for the calls that set the engine's own threads to work.

const GoblinThreads := preload("threads.gd")

const PATIENCE_MS: int = 15000


## Waits for the load, which would otherwise end on another frame in every run of a tape.
static func load_threaded_request(
	path: String,
	type_hint: String = "",
	use_sub_threads: bool = false,
	cache_mode: ResourceLoader.CacheMode = ResourceLoader.CACHE_MODE_REUSE
) -> Error:
	var error: Error = ResourceLoader.load_threaded_request(
		path, type_hint, use_sub_threads, cache_mode
	)
	var deadline: int = Time.get_ticks_msec() + PATIENCE_MS
	while error == OK and not _is_loaded(path):
		if Time.get_ticks_msec() > deadline:
			GoblinThreads.add_job(path, _is_loaded.bind(path))
			break
		OS.delay_msec(1)
	return error


## Wraps the mesh of a bake that a script starts on the navigation server.
static func baked(mesh: Variant) -> Variant:
	if mesh is NavigationMesh:
		GoblinThreads.add_job(
			mesh, func() -> bool: return not NavigationServer3D.is_baking_navigation_mesh(mesh)
		)
	elif mesh is NavigationPolygon:
		GoblinThreads.add_job(
			mesh, func() -> bool: return not NavigationServer2D.is_baking_navigation_polygon(mesh)
		)
	return mesh


## Called each frame for a navigation region, whose bake no script need start.
static func watch_region(region: Node) -> void:
	if region is NavigationRegion3D and region.is_baking():
		baked(region.navigation_mesh)
	elif region is NavigationRegion2D and region.is_baking():
		baked(region.navigation_polygon)


static func _is_loaded(path: String) -> bool:
	return ResourceLoader.load_threaded_get_status(path) != ResourceLoader.THREAD_LOAD_IN_PROGRESS
