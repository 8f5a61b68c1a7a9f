extends RefCounted
## Counts, for each thing on a canvas, those that lie under it only because they come earlier in
## the tree. A node that draws nothing, or is somewhere else, changes no count.

const GoblinThing2D := preload("thing_2d.gd")

## The work grows with the square, so a larger group is not counted.
const MAX_GROUP: int = 150
## In microseconds.
const PAIR_WORK: float = 0.05

var work: float = 0.0

## By the bounds of a group's things, their counts at the last reading.
var _counts: Dictionary[Array, PackedInt32Array] = {}


## Takes the things in the order of the tree.
func count(things: Array[GoblinThing2D]) -> void:
	work = 0.0
	var groups: Dictionary[int, Array] = {}
	for thing: GoblinThing2D in things:
		if thing.bounds.has_area():
			groups.get_or_add(thing.sorted_with ^ (thing.order * (1 << 48)), []).append(thing)
		else:
			thing.cover(0)
	var earlier: Dictionary[Array, PackedInt32Array] = _counts
	_counts = {}
	for group: Array in groups.values():
		if group.size() == 1 or group.size() > MAX_GROUP:
			for thing: GoblinThing2D in group:
				thing.cover(0)
			continue
		var rects: Array[Rect2] = []
		for thing: GoblinThing2D in group:
			rects.append(thing.bounds.abs())
		var counts: PackedInt32Array = earlier[rects] if earlier.has(rects) else _count(rects)
		_counts[rects] = counts
		for index: int in group.size():
			group[index].cover(counts[index])


func _count(rects: Array[Rect2]) -> PackedInt32Array:
	work += PAIR_WORK * rects.size() * rects.size() / 2.0
	var counts: PackedInt32Array = []
	var under: Array[Rect2] = []
	for rect: Rect2 in rects:
		var covered: int = 0
		for other: Rect2 in under:
			if rect.intersects(other):
				covered += 1
		counts.append(covered)
		under.append(rect)
	return counts
