extends RefCounted
## All that one holder held when it was read for a reply.
##
## A test asks for everything several times a step. To see that a holder is as it was takes a
## fraction of the time of spelling it all out again.

const GoblinChange := preload("change.gd")
const GoblinHolder := preload("holder.gd")
const GoblinOutlet := preload("outlet.gd")
const GoblinWalk := preload("walk.gd")

var change: GoblinChange = GoblinChange.new()

var _outlet: GoblinOutlet
var _top: GoblinWalk.GoblinBranch = GoblinWalk.GoblinBranch.new()


func _init(holder: GoblinHolder, room: int) -> void:
	_outlet = GoblinOutlet.new(holder, change)
	_outlet.max_paths = room
	GoblinWalk.new().read_holder(_top, holder.object(), _outlet, room)


## Whether a new reading would give the same. If not, this one is spoilt.
func still_holds(holder: GoblinHolder, room: int) -> bool:
	# What fits into a full one depends on the order in which a first walk comes to things.
	if holder != _outlet.holder or room != _outlet.max_paths or _outlet.is_full():
		return false
	var walk: GoblinWalk = GoblinWalk.new()
	walk.read_holder(_top, holder.object(), _outlet, room)
	return walk.changes == 0
