"""What a tape meets after a stretch has been cut out of it, in real Godot."""

from playgoblin import read_run
from playgoblin.config import Config
from playgoblin.engines.launch import RunPlan, run_alone
from playgoblin.engines.targets import find_target
from playgoblin.protocol.events import Input
from playgoblin.protocol.start import Start
from playgoblin.protocol.tape import Cue, Tape
from playgoblin.session.launching import open_session
from tests.playing import godot, with_autoload

ROLLS = """extends Node
func _input(event: InputEvent) -> void:
\tif event is InputEventKey and event.pressed:
\t\tget_tree().call_group("playgoblin", "log_event", "rolled", randi())
func _physics_process(_delta: float) -> void:
\tif Input.is_key_pressed(KEY_K):
\t\tget_tree().call_group("playgoblin", "log_event", "rolled", randi())
"""


def test_the_rest_meets_the_same_random_events_and_so_does_its_own_tape(tmp_path):
    whole = Tape({200: Cue(Input(200, ["key:K"])), 203: Cue(Input(203))}, 240)

    def rolls(name, tape=None, start=None):
        folder = tmp_path / name
        plan = RunPlan(game, folder, Config(), "none", start=start or Start())
        if tape:
            with open_session(plan) as session:
                session.play(tape)
        else:
            run_alone(plan)
        return [event.data for event in read_run(folder).events if event.type == "rolled"]

    with find_target(str(with_autoload("nights/one-screen", tmp_path, ROLLS)), godot()).opened([]) as game:
        first = rolls("whole", whole)
        assert len(set(first)) == 4
        assert rolls("cut", whole.without(10, 150).without(30, 60)) == first
        assert rolls("again", start=Start.from_tape(read_run(tmp_path / "cut"))) == first
        assert rolls("later", whole.with_pause(10, 1)) != first
