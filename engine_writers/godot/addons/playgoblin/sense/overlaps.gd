extends RefCounted
## Finds which rectangles overlap, without comparing each with all the others.


## For each rectangle, the indexes of the others that overlap it.
static func among(rects: Array[Rect2]) -> Array[PackedInt32Array]:
	var overlaps: Array[PackedInt32Array] = []
	overlaps.resize(rects.size())
	# Each is the top edge and the index, so that the engine's own sort puts the highest first.
	var tops: PackedVector2Array = []
	for index: int in rects.size():
		tops.append(Vector2(rects[index].position.y, index))
	tops.sort()
	for place: int in tops.size():
		var index: int = int(tops[place].y)
		var rect: Rect2 = rects[index]
		for later: int in range(place + 1, tops.size()):
			if tops[later].x >= rect.end.y:
				break
			var other: int = int(tops[later].y)
			if rect.intersects(rects[other]):
				overlaps[index].append(other)
				overlaps[other].append(index)
	return overlaps
