"""A game with no engine: B buys, H heals, D walks and R rolls a die. Its subclasses are its edits."""

import random
from contextlib import contextmanager
from dataclasses import dataclass

from playgoblin.config import Config
from playgoblin.engines.playable import Playable
from playgoblin.engines.target import GameTarget
from playgoblin.night.comparing.builds import Builds, OpenBuild
from playgoblin.night.comparing.edits import Edit, Edits
from playgoblin.night.comparing.route import Route
from playgoblin.protocol import messages as link
from playgoblin.protocol.events import Input, Variables
from playgoblin.protocol.start import Start
from playgoblin.protocol.tape import Cue, Tape
from playgoblin.session.session import Session

BUY, HEAL, WALK, ROLL = range(4)
"""Its blocks."""


class Stall:
    supports = frozenset({"changes", "variables", "screen"})

    def __init__(self, flags):
        self.frame, self.held, self.scene, self.x = 0, [], "town", 0.0
        self.holders = {"Stats": {"gold": 100, "health": 5, "die": 0, "luck": 3}}
        self.sounds, self.ran, self.drawn = [], set(), 0
        self.extra_draws, self.extra_from = flags.get("extra-draws", 0), flags.get("extra-draws-from", 0)
        self.told_holders, self.told_things, self.numbers = {}, {}, {}

    def buy(self):
        self.holders["Stats"]["gold"] -= 10
        self.sounds.append(link.Sound("res://coin.wav"))

    def heal(self):
        self.holders["Stats"]["health"] += 1

    def walk(self):
        self.x += 0.1

    def roll(self):
        self.holders["Stats"]["die"] = self.draw()

    def draw(self):
        self.drawn += 1
        return self.chance.randrange(1000)

    def things(self):
        return {
            "/root/Town/Gold": {"text": f"Gold: {self.holders['Stats']['gold']}"},
            "/root/Town/Sign": {"order": 0},
        }

    def first_state(self):
        return link.State(self.frame, self.frame / 60, self.scene, player=link.Pose((self.x, 0, 0)))

    def ask(self, request):
        match request:
            case link.Step():
                return self.step(request)
            case link.GetChanges():
                return self.changes()
            case link.GetVariables():
                return link.Reading(Variables(self.frame, set={k: dict(v) for k, v in self.holders.items()}))
            case link.GetScreen():
                return link.Screen(
                    texts=[facts["text"] for facts in self.things().values() if "text" in facts]
                )
        return link.Done()

    def step(self, step):
        pressed, self.held = set(step.hold) - set(self.held), step.hold
        for _ in range(step.frames):
            self.chance = random.Random(
                self.frame * 10 + (self.extra_draws if self.frame >= self.extra_from else 0)
            )
            keys = {
                "B": (BUY, self.buy),
                "H": (HEAL, self.heal),
                "D": (WALK, self.walk),
                "R": (ROLL, self.roll),
            }
            for key, (block, act) in keys.items():
                if f"key:{key}" in (self.held if key == "D" else pressed):
                    self.ran.add(block)
                    act()
            self.frame, pressed = self.frame + 1, ()
        return self.first_state()

    def changes(self):
        was, now = self.told_holders, {name: dict(values) for name, values in self.holders.items()}
        variables = Variables(self.frame, sorted(was.keys() - now.keys()), set=changed(was, now))
        were = self.told_things
        are = {
            self.numbers.setdefault(path, len(self.numbers)): facts for path, facts in self.things().items()
        }
        came = {n: link.Thing(path, "Node") for path, n in self.numbers.items() if n in are and n not in were}
        scenery = link.Scenery(sorted(were.keys() - are.keys()), came, changed(were, are))
        changes = link.Changes(variables, scenery, self.sounds, sorted(self.ran), str(self.drawn))
        self.told_holders, self.told_things, self.sounds, self.ran = now, are, [], set()
        return changes


def changed(was, now):
    every = {
        owner: {name: value for name, value in values.items() if was.get(owner, {}).get(name, ()) != value}
        for owner, values in now.items()
    }
    return {owner: values for owner, values in every.items() if values}


@dataclass(frozen=True, kw_only=True)
class StallGame(Playable):
    kind: type


@contextmanager
def open_stall(plan, should_stop):
    yield Session(plan.game.kind(plan.flags))


def builds_of(old, new, *edits, scratch, **known):
    old, new = (
        OpenBuild(
            GameTarget("stall", scratch, ""),
            StallGame(engine="toy", program="", name="", source=scratch, scratch=scratch, kind=kind),
        )
        for kind in (old, new)
    )
    return Builds(old, new, Edits(edits, **known), Config(), "none")


def edit_of(block, text, function):
    blocks = frozenset([block])
    return Edit(
        file="res://shop.gd",
        line=block + 1,
        new_text=text,
        function=function,
        old_blocks=blocks,
        new_blocks=blocks,
    )


def pressing(keys):
    """Holds each key for a third of a second, and a second apart."""
    cues = {}
    for at, key in enumerate(keys, 1):
        cues[at * 60] = Cue(Input(at * 60, [f"key:{key}"]))
        cues[at * 60 + 20] = Cue(Input(at * 60 + 20))
    return Route(Start(), 1, Tape(cues, 60 * len(keys) + 120))
