"""Start steps, in a game that now shows another language than theirs."""

import pytest
from msgspec.structs import replace

from playgoblin.config import Config, PilotSettings
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.opening import take_steps
from playgoblin.pilot.world.world import World
from playgoblin.protocol.events import SetupError
from playgoblin.session.session import Session
from tests.pilot.toy import Toy, played

STEPS = ("click Options", "click Back", "click Start")
CONFIG = Config(pilot=PilotSettings(start_steps=STEPS))


class Named(Toy):
    """Its nodes are not named as their labels are, so that no step finds one by its name."""

    def buttons(self):
        return [replace(shown, path=f"{shown.path}Button") for shown in super().buttons()]


class Translated(Named):
    """Its labels are spelled backwards. `path_of` names a button's node."""

    def __init__(self, path_of=lambda button: button.path):
        self.path_of = path_of
        super().__init__()

    def buttons(self):
        return [
            replace(shown, label=shown.label[::-1], path=self.path_of(shown)) for shown in super().buttons()
        ]

    def press(self, name):
        if name == "mouse:left" and (button := self.aimed_at()):
            self.clicks.append(button.label[::-1])
            self.go({"Options": "options", "Back": "title", "Start": "intro"}[self.clicks[-1]])


@pytest.fixture
def memory(run_of):
    memory = Memory()
    memory.learn(run_of(played(Named(), 8, config=CONFIG)))
    return memory


@pytest.mark.parametrize(
    "path_of",
    [lambda button: button.path, lambda button: "/" + button.path[:0:-1]],
    ids=["the same nodes", "nodes named after their labels"],
)
def test_a_step_takes_the_button_that_it_took_before(memory, run_of, path_of):
    toy = played(Translated(path_of), 12, config=CONFIG, memory=memory)
    assert toy.clicks == ["Options", "Back", "Start"]
    assert run_of(toy).of(SetupError) == []


def test_a_guess_is_not_clicked_if_it_may_do_harm(memory):
    class OnlyQuit(Toy):
        def buttons(self):
            return [replace(super().buttons()[0], path="/title/Ende", label="Ende", harm="quits")]

    toy = OnlyQuit()
    assert not take_steps(World(Session(toy, 60), CONFIG, 1, memory), ["click Start"])
    assert toy.clicks == []


def test_a_button_that_comes_late_is_waited_for(run_of):
    class Slow(Toy):
        def buttons(self):
            return [shown for shown in super().buttons() if shown.label != "Start" or self.frame > 8 * 60]

    config, memory = Config(pilot=PilotSettings(start_steps=("click Start",))), Memory()
    memory.learn(run_of(played(Slow(), 11, config=config)))
    assert played(Slow(), 11, config=config, memory=memory).clicks == ["Start"]


def test_a_replay_takes_the_buttons_of_its_way():
    toy = Translated()
    assert take_steps(
        World(Session(toy, 60), CONFIG, 1, Memory()), ["click Start"], way=["/title/StartButton"]
    )
    assert toy.clicks == ["Start"]


def test_a_step_may_name_the_node():
    toy = Translated()
    assert take_steps(World(Session(toy, 60), CONFIG, 1, Memory()), ["click StartButton"])
    assert toy.clicks == ["Start"]


def test_a_label_that_no_run_found_is_still_reported(memory, run_of):
    config = Config(pilot=PilotSettings(start_steps=("click Strat",)))
    run = run_of(played(Toy(), 22, config=config, memory=memory))
    detail = run.of(SetupError)[0].detail
    assert detail.startswith("The start step “click Strat” found no such button")
    assert "the buttons “Start”, “Options”, “Quit”" in detail


def test_given_steps_come_first():
    steps = PilotSettings(start_steps=("click Start", "press Enter", "press Enter", "press Enter"))
    toy = played(Toy(), 4, config=Config(pilot=steps))
    assert toy.clicks == ["Start"]
    assert toy.scene == "hall"
