"""Live play and the run folder name the same features."""

import msgspec
import pytest
from msgspec.structs import replace

from playgoblin.analysis.derived.features import Feature, text_features, tile_feature
from playgoblin.pilot.memory import Memory
from playgoblin.pilot.novelty import KNOWN_WORTH, Novelty
from playgoblin.protocol.code import Code, OutlinedFunction, OutlinedStatement
from playgoblin.protocol.events import Text
from playgoblin.session.session import Session
from tests.pilot.toy import Toy, played

SCRIPTED = ("title", "options", "intro", "play", "shop")
FUNCTIONS = [
    OutlinedFunction("toy.gd", name, (OutlinedStatement(1, "key", block, -1),))
    for block, name in enumerate(SCRIPTED)
]
CODE = Code(len(FUNCTIONS), tuple(FUNCTIONS), (), "")


class Scored(Toy):
    """Each screen runs a block of code, and a score rises in play."""

    ran = frozenset()

    def texts(self):
        return [f"Score {self.frame // 60}"] if self.screen == "play" else super().texts()

    def step(self, step):
        state = super().step(step)
        if self.screen in self.ran or self.screen not in SCRIPTED:
            return state
        self.ran |= {self.screen}
        self.log("code_reached", blocks=[SCRIPTED.index(self.screen)])
        return replace(state, blocks=[SCRIPTED.index(self.screen)])

    def as_run(self, folder):
        run = super().as_run(folder)
        (folder / "code.json").write_bytes(msgspec.json.encode(CODE))
        return run


@pytest.fixture
def noted(monkeypatch):
    features, note = set(), Novelty.note

    def spy(novelty, given):
        is_new = note(novelty, given)
        features.update(novelty.features)
        return is_new

    monkeypatch.setattr(Novelty, "note", spy)
    return features


@pytest.mark.parametrize("seed", [1, 2])
def test_what_a_run_noted_live_is_what_its_folder_shows(run_of, noted, seed):
    memory = Memory()
    memory.learn_code(CODE)
    run = run_of(played(Scored(), 100, seed, memory=memory))
    assert {feature.kind for feature in noted} == {"scene", "layout", "text", "number", "code", "tile"}
    (learned := Memory()).learn(run)
    ground = {tile_feature(scene, tile) for scene, known in learned.scenes.items() for tile in known.visited}
    assert noted <= learned.features | ground
    # The writer also sees the text between two looks of the pilot's, and judges a button after its click.
    between_looks = {feature for text in run.of(Text) for feature in text_features(text.detail)}
    assert {feature.kind for feature in learned.features - noted - between_looks} == {"button"}


def test_an_earlier_runs_layouts_and_numbers_are_known(run_of):
    def worth(toy, memory):
        game = Session(toy)
        novelty = Novelty(game, memory)
        game.wait(1)
        novelty.note_screen("shop", ["Gold 12"])
        return novelty.total

    fresh, memory = worth(toy := Toy(), Memory()), Memory()
    memory.learn(run_of(toy))
    assert Feature("number", "Gold", rank=4) in memory.features
    assert worth(Toy(), memory) == pytest.approx(KNOWN_WORTH * fresh)


def test_a_screen_is_logged_only_when_it_brings_something_new():
    novelty = Novelty(Session(toy := Toy()), Memory())
    for gold in range(8, 17):
        novelty.note_screen("shop", [f"Gold {gold}"])
    logged = [event["data"]["texts"] for event in toy.events if event["type"] == "screen_read"]
    assert logged == [["Gold 8"], ["Gold 16"]]
