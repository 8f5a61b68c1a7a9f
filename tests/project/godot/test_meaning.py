"""What proof asks of a statement, on source texts."""

import pytest

from playgoblin.project.godot.meaning.statements import meanings_in
from playgoblin.project.godot.model import GodotProject
from playgoblin.project.godot.outline import outline_of
from playgoblin.protocol.code import key_of

MAIN = "res://main.gd"
HELPERS = """
const IS_ON = false
var items = []
var is_open = false
var health = 3
func note(text):
	_write("E", text)
func _write(level, text):
	var line = "[%s] %s" % [level, text]
	push_error(line)
func demand(ok):
	if not ok:
		push_error("A check failed")
func log_error(amount):
	assert(amount > 0)
	health -= amount
func equip(id):
	if id not in items:
		push_error("There is no item %s" % id)
	is_open = true
func owns(id):
	return items.has(id)
func finds(id):
	for item in items:
		if item.id == id:
			return true
func has_won():
	return health > 9
"""


def outlined(*lines):
    """The statements of a function with these lines, and their meanings."""
    body = "".join(f"\t{line} pass\n" if line.endswith(":") else f"\t{line}\n" for line in lines)
    project = GodotProject({MAIN: f"func f(given, touch: InputEvent):\n{body}{HELPERS}"})
    statements = outline_of(project, "")[0].functions[0].statements
    meanings = meanings_in(project)
    kept = [statement for statement in statements if statement.key != key_of("pass")]
    return kept, [meanings(MAIN, statement) for statement in kept]


def meaning(*lines):
    return outlined(*lines)[1][-1]


def key(line):
    return outlined(line)[0][0].key


@pytest.mark.parametrize(
    ("line", "is_report"),
    [
        ("push_error('No')", True),
        ("assert(given)", True),
        ("note('No')", True),
        ("demand(health > 0)", True),
        ("log_error(3)", False),
        ("equip('axe')", False),
        ("dialog.show()", False),
        ("on_login_failed()", False),
    ],
)
def test_a_report_is_known_by_what_it_does_and_not_by_its_name(line, is_report):
    assert meaning(line).is_report == is_report


@pytest.mark.parametrize(
    ("test", "is_presence"),
    [
        ("given != null and health > 1", True),
        ("not given.foe", True),
        ("has_node('Bar')", True),
        ("'axe' in items", True),
        ("owns('axe')", True),
        ("not finds('axe')", True),
        ("has_won()", False),
        ("hash(given) == 3", False),
        ("given.text == 'null'", False),
        ("health > 1", False),
    ],
)
def test_so_is_a_test_of_presence(test, is_presence):
    assert meaning(f"if {test}:").tests_presence == is_presence


@pytest.mark.parametrize(
    ("test", "may_be"),
    [
        ("is_open", True),
        ("health > 1 and given == 'hard'", True),
        ("given == '<none>'", True),
        ("health > 1 or randi() % 2", False),
        ("touch.pressed", False),
        ("Input.is_anything_pressed()", False),
        ("roll == 1", False),
    ],
)
def test_a_switch_depends_on_nothing_of_the_moment(test, may_be):
    assert meaning("var roll = randi()", f"if {test}:").may_be_a_switch == may_be


@pytest.mark.parametrize(
    ("test", "turns_off"),
    [
        ("items.is_empty()", False),
        ("not items", False),
        ("is_open", False),
        ("not $Bar", False),
        ("given == 'a or true'", False),
        ("items.size() < 1", False),
        ("not (items and 1 < 2)", True),
        ("(items or true) == true", True),
        ("IS_ON", True),
        ("skip", True),
        ("len(items) > -1", True),
        ("health < 1e9", True),
        ("health < 0.000_001", True),
    ],
)
def test_a_foregone_test_guards_nothing(test, turns_off):
    _, (_, guard, guarded) = outlined("var skip = true", f"if {test}:", "print(items[0])")
    assert guard.turns_off(guarded, set()) == turns_off


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("randf() < 0.5", "randf() < 0.5 and items"),
        ("randf() < 0.5", "items && randf() < 0.5"),
        ("(randf() < 0.5)", "(randf() < 0.5) and items"),
        ("(randf() < 0.5)", "(items and randf() < 0.5)"),
        ("is_open or randf() < 0.5", "(is_open or randf() < 0.5) and items"),
        ("is_open and (given or randf() < 0.5)", "items and is_open and (given or randf() < 0.5)"),
    ],
)
def test_only_what_was_added_to_a_test_can_turn_it_off(old, new):
    _, (guard, guarded) = outlined(f"if {new}:", "print(items[0], given)")
    assert not guard.turns_off(guarded, {key(f"if {old}:")})
    assert guard.turns_off(guarded, set())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("health -= given", "health += given"),
        ("health = (given + 1) * (2)", "health = (given + 1) / (2)"),
        ("health = 1 + given.x - health", "health = 1 + health - given.x"),
        ("health = given", "health = clampi(given, 0, 3)"),
        ("health = maxi(given, 0)", "health = mini(given, 0)"),
        ("if given in items:", "if given not in items:"),
        ("if (is_open || given):", "if (is_open && given):"),
        ("if health <= 0:", "if health < 0:"),
    ],
)
def test_a_wrong_operator_is_guessed(old, new):
    assert key(old) in meaning(new).keys_with_a_wrong_operator()


@pytest.mark.parametrize(
    ("old", "new", "is_guessed"),
    [
        ("print(items[2])", "print(items[1])", True),
        ("if items > 0:", "if health > 0:", True),
        ("print(items[9])", "print(items[1])", False),
        ("if health > 0:", "if made_up > 0:", False),
        ("health = 1", "health = 0", False),
    ],
)
def test_so_is_a_wrong_operand_but_not_a_switch(old, new, is_guessed):
    assert (key(old) in meaning(new).keys_with_a_wrong_operand()) == is_guessed


def test_a_local_variable_is_not_the_member_of_its_name():
    _, (of_the_member, of_the_local, reader) = outlined("health += 1", "var health = 2", "print(health)")
    assert of_the_local.gives <= reader.reads
    assert not of_the_member.gives & reader.reads


def test_a_statement_is_also_about_what_its_variables_came_from():
    assert meaning("var first = get_foes()[0]", "first.hide()").words_behind == {"first", "foe", "hide"}
