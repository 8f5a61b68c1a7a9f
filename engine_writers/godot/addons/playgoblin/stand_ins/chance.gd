extends RefCounted
## Makes chance follow the run's seed, so that a tape meets the same random events.

## In a compared launch, it is given each seed and each generator. See compared/draws.gd.
static var draws: RefCounted
static var _run_seed: int = 0
## A game that seeds the global generator expects that seed's numbers, however many frames it takes.
static var _is_games_own: bool = false
static var _seeds_given: int = 0


static func begin(run_seed: int) -> void:
	_run_seed = run_seed
	_seed(run_seed)


## Seeding anew at each moment keeps later events as they were when a tape is cut.
static func reseed(moment: int) -> void:
	if not _is_games_own:
		_seed(hash([_run_seed, moment]))


static func set_seed(games_seed: int) -> void:
	_is_games_own = true
	_seed(games_seed)


static func randomize_all() -> void:
	var fresh: int = fresh_seed()
	_is_games_own = false
	_seed(fresh)


static func fresh_seed() -> int:
	_seeds_given += 1
	return hash([_run_seed, "fresh", _seeds_given]) if _is_games_own else randi()


static func new_generator() -> RandomNumberGenerator:
	var generator: RandomNumberGenerator = RandomNumberGenerator.new()
	generator.seed = fresh_seed()
	if draws:
		draws.follow(generator)
	return generator


static func _seed(number: int) -> void:
	if draws:
		draws.seed_global(number, _is_games_own)
	else:
		seed(number)
