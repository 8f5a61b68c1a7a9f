extends RefCounted
## Sorts the cells of a layer by how their tiles look, since a wall often has several like pictures.

const THUMBNAIL_PX: int = 4
## In each channel of each pixel of a thumbnail.
const ALIKE_WITHIN: int = 24


## For each look that has both solid cells and others: whether each of its cells collides.
static func mixed(layer: TileMapLayer) -> Array:
	var thumbnails: Array[PackedByteArray] = []
	var looks: Dictionary[TileData, int] = {}
	var cells: Dictionary[int, Dictionary] = {}
	var pictures: Dictionary[Texture2D, Image] = {}
	var solids: Dictionary[TileData, Variant] = {}
	for cell: Vector2i in layer.get_used_cells():
		var tile: TileData = layer.get_cell_tile_data(cell)
		if tile == null:
			continue
		if not looks.has(tile):
			solids[tile] = _is_solid(tile, layer.tile_set)
			var thumbnail: PackedByteArray = _thumbnail(layer, cell, pictures)
			looks[tile] = thumbnails.find_custom(_is_alike.bind(thumbnail))
			if looks[tile] < 0:
				looks[tile] = thumbnails.size()
				thumbnails.append(thumbnail)
		var look: int = hash([looks[tile], tile.modulate])
		if solids[tile] != null:
			cells.get_or_add(look, {})[cell] = solids[tile]
	return cells.values().filter(
		func(alike: Dictionary) -> bool: return true in alike.values() and false in alike.values()
	)


## Null for a tile that collides only at its rim, such as the grass along a cliff.
static func _is_solid(tile: TileData, tile_set: TileSet) -> Variant:
	var answer: Variant = false
	for physics: int in tile_set.get_physics_layers_count():
		for index: int in tile.get_collision_polygons_count(physics):
			var points: PackedVector2Array = tile.get_collision_polygon_points(physics, index)
			if Geometry2D.is_point_in_polygon(Vector2.ZERO, points):
				return true
			answer = null
	return answer


static func _thumbnail(
	layer: TileMapLayer, cell: Vector2i, pictures: Dictionary
) -> PackedByteArray:
	var atlas: TileSetAtlasSource = layer.tile_set.get_source(layer.get_cell_source_id(cell))
	if not pictures.has(atlas.texture):
		pictures[atlas.texture] = atlas.texture.get_image() if atlas.texture else null
	var picture: Image = pictures[atlas.texture]
	if picture == null or picture.is_compressed():
		return []
	var part: Image = picture.get_region(
		atlas.get_tile_texture_region(layer.get_cell_atlas_coords(cell))
	)
	part.convert(Image.FORMAT_RGBA8)
	part.resize(THUMBNAIL_PX, THUMBNAIL_PX, Image.INTERPOLATE_TRILINEAR)
	return part.get_data()


static func _is_alike(one: PackedByteArray, other: PackedByteArray) -> bool:
	if one.is_empty() or one.size() != other.size():
		return false
	for index: int in one.size():
		if absi(one[index] - other[index]) > ALIKE_WITHIN:
			return false
	return true
