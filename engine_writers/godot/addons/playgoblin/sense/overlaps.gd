extends RefCounted
## Finds which of some rectangles another one overlaps, without comparing it with them all.

var _rects: Array[Rect2]
## Each is a top edge and an index, so that the engine can sort and search them.
var _tops: PackedVector2Array = []
var _tallest: float = 0.0


func _init(rects: Array[Rect2]) -> void:
	_rects = rects
	for index: int in rects.size():
		_tops.append(Vector2(rects[index].position.y, index))
		_tallest = maxf(_tallest, rects[index].size.y)
	_tops.sort()


## The indexes of those that [param cover] overlaps in part, and does not enclose.
func partly_under(cover: Rect2) -> PackedInt32Array:
	var indexes: PackedInt32Array = []
	var first: int = _tops.bsearch(Vector2(cover.position.y - _tallest, -1.0))
	for place: int in range(first, _tops.bsearch(Vector2(cover.end.y, -1.0))):
		var index: int = int(_tops[place].y)
		if cover.intersects(_rects[index]) and not cover.encloses(_rects[index]):
			indexes.append(index)
	return indexes
