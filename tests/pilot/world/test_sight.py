from playgoblin.pilot.world.sight import Eyes
from playgoblin.session.session import Session
from tests.pilot.toy import Toy


def test_a_screen_is_worked_out_again_only_once_it_has_changed():
    eyes = Eyes(game := Session(toy := Toy()))
    title = eyes.look()
    game.wait(1)
    assert eyes.look() is title
    toy.go("options")
    game.wait(1)
    assert eyes.look().signature != title.signature
    assert eyes.look().wordings == {"Welcome"}
