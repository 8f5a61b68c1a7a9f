from tests.pilot.toy import Toy, played


def test_things_are_walked_up_to_and_used():
    assert played(Toy("villager", screen="play"), 45).has_talked
