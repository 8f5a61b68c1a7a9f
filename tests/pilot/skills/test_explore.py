from playgoblin import analyze
from playgoblin.protocol.events import SceneChange
from tests.pilot.toy import Toy, played


def test_exploring_covers_each_room_and_leaves_by_its_door(run_of):
    run = run_of(played(Toy(screen="play"), 150))
    floors = {floor.scene: floor.percent for floor in analyze([run]).coverage}
    assert floors.keys() == {"hall", "cellar"}
    assert min(floors.values()) >= 85
    assert [change.detail for change in run.of(SceneChange)].count("cellar") >= 2
