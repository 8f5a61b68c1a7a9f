extends RefCounted
## Keeps a digest of how many random numbers the game draws in each frame, and gives it others
## if the flag `extra-draws` says so.
##
## Godot's generators are PCG32: each draw multiplies the state by a constant, and adds another.

const GoblinOptions := preload("../options.gd")
const GoblinChance := preload("../stand_ins/chance.gd")
const GoblinOtherGenerator := preload("other_generator.gd")

const MULTIPLIER: int = 6364136223846793005
## Modulo 2 to the 64th.
const INVERSE_MULTIPLIER: int = -4568919932995229531
const INCREMENT: int = 2885390081777926815
const STATE_OF_SEED_ZERO: int = INCREMENT * MULTIPLIER + INCREMENT
const MAX_DRAWS_A_FRAME: int = 50000000
## The list that a generator is in, and the variable that it is looked at through.
const OUR_REFERENCES: int = 2

var _digest: int = 0
var _frame: int = -1
var _extra_draws: int
var _extra_from: int
var _gives_others: bool
## Follows the global generator while the game's own seed is in it, since its state cannot be read.
var _twin: RandomNumberGenerator
var _generators: Array[GoblinFollowed] = []
## A game's threads seed and make generators too.
var _lock: Mutex = Mutex.new()


class GoblinFollowed:
	var generator: RandomNumberGenerator
	var last_seed: int
	var last_state: int


func _init(options: GoblinOptions) -> void:
	_extra_draws = options.text("extra-draws").to_int()
	_extra_from = options.text("extra-draws-from").to_int()
	_gives_others = _extra_draws != 0 and _extra_from <= 0
	GoblinChance.draws = self
	GoblinChance.begin(options.run_seed())


func digest() -> String:
	return "%08x" % _digest


## Takes the place of [method @GlobalScope.seed].
func seed_global(number: int, is_games_own: bool) -> void:
	_lock.lock()
	# The old seed's next number says how many came before it, and nobody will miss it.
	_note(_count_global() if _twin else randi())
	var given: int = _other(number) if _gives_others else number
	seed(given)
	_twin = RandomNumberGenerator.new() if is_games_own else null
	if _twin:
		_twin.set_seed(given)
	_lock.unlock()


func follow(generator: RandomNumberGenerator) -> void:
	if _extra_draws:
		generator.set_script(GoblinOtherGenerator)
		generator.set(&"on_seeded", _on_seeded)
	if _gives_others:
		generator.set_state(_other(generator.get_state()))
	var followed: GoblinFollowed = GoblinFollowed.new()
	followed.generator = generator
	followed.last_seed = generator.get_seed()
	followed.last_state = generator.get_state()
	_lock.lock()
	_generators.append(followed)
	_lock.unlock()


func tick(frame: int) -> void:
	_lock.lock()
	_frame = frame
	if _twin:
		_note(_count_global())
	var begins_others: bool = _extra_draws != 0 and not _gives_others and frame >= _extra_from
	_gives_others = _gives_others or begins_others
	if begins_others and _twin:
		seed_global(_twin.get_state(), true)
	if _generators:
		_count_generators(begins_others)
	_lock.unlock()


func _count_generators(begins_others: bool) -> void:
	var kept: Array[GoblinFollowed] = []
	for followed: GoblinFollowed in _generators:
		var generator: RandomNumberGenerator = followed.generator
		if generator.get_state() != followed.last_state or begins_others:
			var is_seeded: bool = generator.get_seed() != followed.last_seed
			followed.last_seed = generator.get_seed()
			var start: int = _state_of(followed.last_seed) if is_seeded else followed.last_state
			_note(_draws_between(start, generator.get_state()))
			# A call of set_seed() is noticed only here.
			if begins_others or (is_seeded and _gives_others):
				generator.set_state(_other(generator.get_state()))
			followed.last_state = generator.get_state()
		if generator.get_reference_count() > OUR_REFERENCES:
			kept.append(followed)
	_generators = kept


## Draws two numbers, finds them in the twin's sequence, and puts the global generator back.
func _count_global() -> int:
	var first: int = randi()
	var second: int = randi()
	for count: int in MAX_DRAWS_A_FRAME:
		var state: int = _twin.get_state()
		if _twin.randi() == first:
			var is_found: bool = _twin.randi() == second
			_twin.set_state(state)
			if is_found:
				seed((state - STATE_OF_SEED_ZERO) * INVERSE_MULTIPLIER)
				return count
			_twin.randi()
	# Something that we do not stand in for has seeded it.
	_twin = null
	return 0


func _on_seeded(generator: RandomNumberGenerator) -> void:
	if _gives_others:
		generator.set_state(_other(generator.get_state()))


func _note(draws: int) -> void:
	if draws:
		_digest = hash([_digest, _frame, draws])


func _other(number: int) -> int:
	return hash([number, _extra_draws]) * MULTIPLIER


static func _state_of(its_seed: int) -> int:
	return its_seed * MULTIPLIER + STATE_OF_SEED_ZERO


## Finds the count bit by bit, as `distance` does in PCG's own library.
static func _draws_between(from: int, to: int) -> int:
	var multiplier: int = MULTIPLIER
	var increment: int = INCREMENT
	var bit: int = 1
	var draws: int = 0
	while from != to:
		if from & bit != to & bit:
			from = from * multiplier + increment
			draws |= bit
		bit *= 2
		increment *= multiplier + 1
		multiplier *= multiplier
	return draws
