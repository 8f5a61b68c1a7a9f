"""The toy game, with a run folder and pictures."""

from contextlib import contextmanager
from dataclasses import replace

from PIL import Image, ImageDraw

from playgoblin.night.comparing.search import Search
from playgoblin.protocol import messages as link
from playgoblin.session.session import Session
from tests.helpers import event, write_run
from tests.night.comparing.stall import Stall, builds_of

SIZE = (320, 180)
SIGN, PURSE = (240, 20, 280, 50), (20, 130, 120, 150)


class PaintedStall(Stall):
    """A sign hangs at the top right, and a bar at the bottom left is as long as there is gold."""

    supports = Stall.supports | {"film", "find"}
    sign_colour = "#e0c030"

    def __init__(self, flags):
        super().__init__(flags)
        self.inputs, self.shots = [], {}

    def things(self):
        return {"/root/Town/Sign": {"image": "res://sign.png"}}

    def paint(self, draw):
        draw.rectangle(SIGN, self.sign_colour)
        draw.rectangle((*PURSE[:2], PURSE[0] + self.holders["Stats"]["gold"], PURSE[3]), "white")

    def step(self, step):
        if step.hold != self.held:
            self.inputs.append(event(self.frame / 60, "input", frame=self.frame, hold=step.hold))
        return super().step(step)

    def ask(self, request):
        match request:
            case link.FilmFrame():
                self.shots[self.frame] = Image.new("RGB", SIZE, "#405060")
                self.paint(ImageDraw.Draw(self.shots[self.frame]))
            case link.GetScreen():
                return link.Screen(SIZE)
            case link.Find("sign"):
                return link.Matches([link.Match("/root/Town/Sign", rect=(250, 25, 20, 20))])
            case link.Find():
                return link.Matches()
        return super().ask(request)


class Launches(list):
    """Stands in for `open_session`, and keeps each game that it has opened."""

    @contextmanager
    def __call__(self, plan, should_stop):
        self.append(game := plan.game.kind(plan.flags))
        try:
            yield Session(game)
        finally:
            write_run(plan.folder, [*game.inputs, event(game.frame / 60, "note")])
            (plan.folder / "film").mkdir()
            for frame, shot in game.shots.items() if plan.display != "none" else ():
                shot.save(plan.folder / "film" / f"{frame}.jpg", quality=95)


def searched(old, new, *edits, route, scratch, display="virtual", **known):
    search = Search(replace(builds_of(old, new, *edits, scratch=scratch, **known), display=display))
    search.try_routes([route])
    return search


class Pays(PaintedStall):
    def buy(self):
        super().buy()
        self.holders["Stats"]["gold"] += 20


class Repainted(PaintedStall):
    sign_colour = "#3060e0"
