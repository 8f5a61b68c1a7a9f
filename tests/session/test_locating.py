"""Looking at a game and finding things in it, on the toy world."""

import pytest

from playgoblin.protocol.events import Input
from playgoblin.protocol.messages import Button, Match, Target
from playgoblin.protocol.tape import Cue, Tape
from playgoblin.session.locating import best_matches, called, find
from playgoblin.session.looking import Look, look
from playgoblin.session.session import Session
from tests.pilot.toy import Toy

THINGS = [
    Button("/Menu/Play", "Quit", (0, 0)),
    Button("/Menu/First", "Play", (0, 1)),
    Target("/World/Merchant", "npc", "body"),
]


@pytest.mark.parametrize(
    ("wanted", "path"),
    [
        ("play", "/Menu/First"),
        ("/menu/play", "/Menu/Play"),
        ("First", "/Menu/First"),
        ("merchant", "/World/Merchant"),
    ],
)
def test_a_text_comes_before_a_path_and_a_name(wanted, path):
    assert called(wanted, THINGS).path == path


@pytest.mark.parametrize("wanted", ["", "Pla", "Menu"])
def test_a_part_of_a_name_finds_nothing(wanted):
    assert called(wanted, THINGS) is None


def test_looking_and_finding_take_no_game_time():
    game = Session(Toy())
    assert look(game).buttons == ["Start", "Options", "Quit"]
    assert find(game, "options").matches[0].text == "Options"
    assert game.state.frame == 0


def test_a_miss_on_a_crowded_screen_stays_short():
    shown = Look("shop", [f"item {number}" for number in range(500)], [], [])
    assert str(shown.miss("Buy")).endswith("“item 19” and 480 more")


def test_a_tape_says_whether_the_game_kept_to_it():
    cues = {0: Cue(Input(0, ["key:D"]))}
    assert Session(Toy(screen="play")).play(Tape(cues, 30))
    assert not Session(Toy(screen="play")).play(Tape(cues, 30, path={30: ("cellar", (0, 0, 0))}))


def test_copies_that_the_engine_has_numbered_count_with_the_one_that_kept_the_name():
    enemies = [Match(f"/root/{name}", names=["enemy"]) for name in ("Enemy", "@Control@7", "Boss")]
    assert best_matches("Enemy", enemies).matches == enemies[:2]
