from playgoblin.mcp.variable_search import MAX_ALIKE, MAX_NAMES, search_variables
from playgoblin.protocol.events import Variables
from playgoblin.variables.values import Values

VALUES = Values(
    Variables(
        frame=0,
        came={"Slime": ["Enemy"], "Slime#2": ["Enemy"]},
        set={
            "Slime": {"health": 4},
            "Slime#2": {"health": 3},
            "Tables": {f"entry{number}": number for number in range(100)},
            "Party": {"leader.gold": 9} | {f"deck[{number}].cost": 1 for number in range(20)},
        },
    )
)


def test_every_word_must_be_in_the_name_under_some_root():
    assert search_variables(VALUES, "enemy HEALTH", [])["variables"] == {"Enemy.health": [4, 3]}


def test_what_the_steps_changed_comes_first_and_the_rest_is_counted():
    found = search_variables(VALUES, "", ["Party.leader.gold"])
    assert next(iter(found["variables"])) == "Party.leader.gold"
    assert len(found["variables"]) == MAX_NAMES
    assert "17 in Party" in found["left_out"]


def test_a_big_table_leaves_room_for_other_holders():
    assert "Party.leader.gold" in search_variables(VALUES, "e", [])["variables"]


def test_a_long_list_gives_a_few_examples():
    assert len(search_variables(VALUES, "cost", [])["variables"]) == MAX_ALIKE


def test_a_miss_names_the_nearest():
    assert "`Slime.health`" in search_variables(VALUES, "Slime.helth", [])["variables"]
