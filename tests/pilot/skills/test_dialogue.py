from playgoblin.protocol.events import Learned, Text
from tests.pilot.toy import INTRO, Toy, played


def test_dialogue_is_pressed_through_to_the_player(run_of):
    run = run_of(played(Toy(screen="intro"), 30))
    assert [text.detail for text in run.of(Text)][:3] == INTRO
    assert run.of(Learned)[0].data.moves == {
        "left": "key:A",
        "right": "key:D",
        "up": "key:W",
        "down": "key:S",
    }
