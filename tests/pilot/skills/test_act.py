from tests.pilot.toy import Toy, played


def test_other_actions_open_the_shop_and_each_harmless_button_is_tried():
    toy = played(Toy(screen="play"), 200)
    assert set(toy.clicks) == {"Sword", "Close", "Resume", "Restart"}
