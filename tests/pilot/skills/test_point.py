from tests.pilot.toy import Toy, played


def test_a_card_is_dragged_onto_a_thing_and_more_often_once_that_has_worked():
    toy = played(Toy(screen="table"), 120)
    assert toy.drops["ogre"] > 2 * toy.drops["tree"] > 0
