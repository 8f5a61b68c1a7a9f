extends RefCounted
## Makes chance follow the run's seed, so that a tape meets the same random events.

static var _run_seed: int = 0
## A game that seeds the global generator expects that seed's numbers, however many frames it takes.
static var _is_games_own: bool = false
static var _seeds_given: int = 0


static func begin(run_seed: int) -> void:
	_run_seed = run_seed
	seed(run_seed)


## Seeding anew at each moment keeps later events as they were when a tape is cut.
static func reseed(moment: int) -> void:
	if not _is_games_own:
		seed(hash([_run_seed, moment]))


static func set_seed(games_seed: int) -> void:
	_is_games_own = true
	seed(games_seed)


static func randomize_all() -> void:
	seed(fresh_seed())
	_is_games_own = false


static func fresh_seed() -> int:
	_seeds_given += 1
	return hash([_run_seed, "fresh", _seeds_given]) if _is_games_own else randi()


static func new_generator() -> RandomNumberGenerator:
	var generator: RandomNumberGenerator = RandomNumberGenerator.new()
	generator.seed = fresh_seed()
	return generator
