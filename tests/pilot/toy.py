"""A small game behind the link, with no engine: a title, options, an intro, two rooms, a shop and a pit."""

import json
import math
from collections import Counter

from playgoblin import read_run
from playgoblin.config import Config
from playgoblin.pilot.mission import Mission, play
from playgoblin.protocol import messages as link
from playgoblin.protocol.events import PlayerFound
from playgoblin.session.session import Session
from tests.helpers import event, write_run

ROOMS = {
    "hall": ["########", "#@.....#", "#..S...#", "#......>", "#.!..?.#", "#......#", "########"],
    "cellar": ["######", "<@...#", "#....#", "######"],
}
"""Cells of 2 m: wall, start, shop, doors, and a place that throws. `?` is where a fault is planted."""
CELL_M, SPEED = 2, 6
HEIGHTS = {"#": 4, "pit": -3, "hole": -math.inf}
SCREENS = {
    "title": {"Start": "intro", "Options": "options", "Quit": "quit"},
    "saved title": {"Give up": "title", "Continue": "intro", "Start": "intro"},
    "options": {"Sound": "options", "Level 1": "title", "Back": "title"},
    "shop": {"Sword": "shop", "Buy gems": "quit", "Close": "play"},
    "pause": {"Resume": "play", "Restart": "restart", "Delete save": "quit"},
}
INTRO = ["Once upon a time", "there was a hall", "and a cellar"]
MOVES = {"left": ("key:A", -1, 0), "right": ("key:D", 1, 0), "up": ("key:W", 0, -1), "down": ("key:S", 0, 1)}
OTHERS = {"interact": "key:E", "pause": "key:Escape", "debug_quit": "key:Q"}
TABLE = {
    "card": ("card", (300, 300, 40, 40)),
    "ogre": ("body", (500, 100, 20, 20)),
    "tree": ("area", (50, 100, 20, 20)),
}
VILLAGER = (13, 0, 3)
SHOP_REACH_M = 4


class Toy:
    """Its options: pit, hole, gap (with `flat`), throws, dead button, dead key, unformatted, villager."""

    supports = frozenset(
        {"bindings", "bodies", "follow", "rays", "faces", "bounds", "screen", "event", "targets"}
    )

    def __init__(self, *faults, flat=False, screen="title"):
        self.faults, self.flat, self.floats = faults, flat, False
        self.frame = self.loads = self.line = self.presses = 0
        self.events, self.held, self.pressed, self.clicks = [], [], set(), []
        self.pointer, self.due_click, self.is_followed, self.shown = (0, 0), None, False, set()
        self.drops, self.grabbed, self.has_talked = Counter(), "", False
        self.load("hall" if screen == "play" else "title", screen)

    def log(self, kind, /, detail="", pos=None, **data):
        self.events.append(event(round(self.frame / 60, 3), kind, detail, pos, **data))

    def load(self, scene, screen="play"):
        self.scene, self.screen, self.loads = scene, screen, self.loads + 1
        self.x, self.y, self.z, self.fall = 3.0, 0.0, 3.0, 0.0
        self.log("scene_change", scene)

    def cell(self, x, z):
        rows, (column, row) = ROOMS[self.scene], (math.floor(x / CELL_M), math.floor(z / CELL_M))
        if not (0 <= row < len(rows) and 0 <= column < len(rows[0])):
            return "." if self.flat else "hole"
        if "gap" in self.faults and (self.scene, row, column) == ("hall", 0, 4):
            return "."
        planted = (fault for fault in self.faults if fault in HEIGHTS)
        return next(planted, ".") if rows[row][column] == "?" else rows[row][column]

    def ground(self, x, z):
        return HEIGHTS.get(self.cell(x, z), 0)

    @property
    def pos(self):
        return (self.x, self.z, 0) if self.flat else (self.x, self.y, self.z)

    def buttons(self):
        labels = enumerate(SCREENS.get(self.screen, ()))
        return [link.Button(f"/{self.screen}/{label}", label, (100, 50 * row + 50)) for row, label in labels]

    def texts(self):
        note = "Hello, %s" if "unformatted" in self.faults else "Welcome"
        texts = {
            "intro": INTRO[self.line : self.line + 1],
            "options": [note],
            "table": [str(self.drops["ogre"])],
        }
        return texts.get(self.screen, [])

    def under_pointer(self):
        px, py = self.pointer
        return next(
            (name for name, (_, (x, y, w, h)) in TABLE.items() if x <= px <= x + w and y <= py <= y + h), ""
        )

    def aimed_at(self):
        return next((button for button in self.buttons() if button.point == self.pointer), None)

    def first_state(self):
        grounded = self.scene in ROOMS and self.y <= self.ground(self.x, self.z) and not self.floats
        player = link.Pose(self.pos, grounded=grounded) if self.is_followed and self.scene in ROOMS else None
        paused = self.screen in ("shop", "pause")
        return link.State(self.frame, self.frame / 60, self.scene, self.loads, paused, player=player)

    def ask(self, request):
        space, size = ("2d", (0.8, 0.8, 0)) if self.flat else ("3d", (0.8, 1.6, 0.8))
        match request:
            case link.Step():
                return self.step(request)
            case link.GetBindings():
                inputs = {name: key for name, (key, _, _) in MOVES.items()} | OTHERS
                return link.Bindings([link.Binding(name, [key]) for name, key in inputs.items()])
            case link.GetBodies():
                hero = link.Body("/Hero", space, self.pos, hints=["solid", "character", "reads_input"])
                return link.Bodies([hero] if self.scene in ROOMS else [])
            case link.Follow(path, gravity, guessed):
                self.is_followed, self.floats, feet = (
                    True,
                    self.flat and gravity,
                    (0, -0.4 if self.flat else 0, 0),
                )
                self.log(
                    "player_found", path, frame=self.frame, space=space, gravity=gravity, feet=feet, size=size
                )
                return link.Followed(
                    PlayerFound(self.frame, space, gravity, feet, size, guessed), self.first_state()
                )
            case link.CastRays(numbers, from_inside):
                distances = [self.ray(numbers[at : at + 6], from_inside) for at in range(0, len(numbers), 6)]
                return link.Hits(distances, [1.0] * len(distances))
            case link.GetFaces(columns):
                inside = ((0 <= x < 16 and 0 <= z < 14) and self.cell(x, z) == "hole" for x, z in columns)
                heights = (
                    0 if drawn else self.ground(*at) for at, drawn in zip(columns, inside, strict=True)
                )
                return link.Faces(
                    [[(height, 1, 1, None)] if math.isfinite(height) else [] for height in heights]
                )
            case link.GetTargets() if self.screen == "table":
                return link.Targets([link.Target(name, name, *target) for name, target in TABLE.items()])
            case link.GetTargets():
                return link.Targets(
                    [link.Target("/Ann", "npc", "area", pos=VILLAGER)] if "villager" in self.faults else []
                )
            case link.GetBounds():
                return link.Bounds(
                    [0, 0, CELL_M * len(ROOMS[self.scene][0]), CELL_M * len(ROOMS[self.scene])]
                )
            case link.GetScreen():
                aimed = self.aimed_at()
                return link.Screen(
                    (640, 360), self.buttons(), texts=self.texts(), aimed_at=aimed.path if aimed else ""
                )
            case link.LogEvent(kind, detail, pos, data):
                self.log(kind, detail, pos, **json.loads(data))
            case link.End(reason):
                self.log("run_end", reason)
        return link.Done()

    def ray(self, numbers, from_inside):
        start, end = ((x, 1, y) if self.flat else (x, y, z) for x, y, z in (numbers[:3], numbers[3:]))
        length, floor = math.dist(start, end), self.ground(start[0], start[2])
        if start[1] < floor:
            return 0 if from_inside else -1
        if (start[0], start[2]) == (end[0], end[2]):
            return start[1] - floor if end[1] <= floor else -1
        for share in (step / 4 / length for step in range(1, int(length * 4) + 1)):
            x, y, z = (a + (b - a) * share for a, b in zip(start, end, strict=True))
            if y < self.ground(x, z):
                return share * length
        return -1

    def step(self, step):
        if step.hold != self.held or step.pointer:
            self.log("input", frame=self.frame, hold=step.hold, pointer=step.pointer)
        self.pointer = step.pointer or self.pointer
        if "mouse:left" in self.held and "mouse:left" not in step.hold and self.grabbed == "card":
            self.drops[self.under_pointer()] += 1
        new, self.held = set(step.hold) - set(self.held), step.hold
        self.pressed |= new
        for name in sorted(new):
            self.press(name)
        for _ in range(step.frames):
            self.tick()
        return self.first_state()

    def press(self, name):
        self.grabbed = self.under_pointer() if name == "mouse:left" else self.grabbed
        self.has_talked |= name == "key:E" and math.dist(self.pos, VILLAGER) < 1
        if name == "mouse:left" and (button := self.aimed_at()):
            self.clicks.append(button.label)
            is_dead = button.label == "Sound" and "dead button" in self.faults
            self.due_click = self.frame + 45, button, is_dead
            self.go(SCREENS[self.screen][button.label])
        elif name == "key:Enter" and self.screen == "intro":
            self.line += 1
            if self.line == len(INTRO):
                self.load("hall")
        elif name == "key:Escape" and self.screen in ("play", "pause"):
            self.screen = "pause" if self.screen == "play" else "play"
        elif name == "key:E" and self.screen == "play" and math.dist((self.x, self.z), (7, 5)) < SHOP_REACH_M:
            self.screen = "shop"

    def go(self, screen):
        assert screen != "quit", "the pilot pressed something harmful"
        self.screen, self.line = screen, 0
        if screen == "restart":
            self.load(self.scene)

    def tick(self):
        self.frame += 1
        if self.due_click and self.due_click[0] == self.frame:
            _, button, is_dead = self.due_click
            self.log(
                "click",
                button.label,
                path=button.path,
                changes=[] if is_dead else ["text"],
                wired=not is_dead,
            )
        for text in set(self.texts()) - self.shown:
            self.shown.add(text)
            self.log("text", text, path=f"/{self.screen}/Label")
        if self.screen == "play":
            self.move()
        if self.frame % 15 == 0 and (player := self.first_state().player):
            self.log("pos", pos=list(player.pos), grounded=player.grounded)

    def move(self):
        before = self.cell(self.x, self.z)
        for name, (key, dx, dz) in MOVES.items():
            x, z = self.x + dx * SPEED / 60, self.z + dz * SPEED / 60
            is_dead = name == "left" and "dead key" in self.faults
            if key in self.held and not is_dead and self.ground(x + 0.4 * dx, z + 0.4 * dz) <= self.y + 0.1:
                self.x, self.z = x, z
        floor, cell = self.ground(self.x, self.z), self.cell(self.x, self.z)
        self.fall = self.fall + 20 / 60 if self.y > floor else 0
        self.y = max(floor, self.y - self.fall / 60) if self.fall else self.y
        if cell == "!" != before and "throws" in self.faults:
            self.log("error", "The chest is null", pos=list(self.pos), kind="exception")
        if cell in "<>":
            self.load("cellar" if cell == ">" else "hall")

    def as_run(self, folder):
        start = {"scene": self.events[0]["detail"], "fixed_fps": 60, "engine": "toy", "px_per_m": None}
        return read_run(write_run(folder, self.events[1:], end=False, started_from={}, **start))


def played(toy, seconds=120, seed=1, config=None, **mission):
    play(Session(toy), Mission(seed, seconds, config or Config(), **mission))
    return toy


class Pedestal(Toy):
    """Seen from the side. The player is one stride from the edge of a low block, with no way back up."""

    EDGE_X, TOP = 2.55, 0.25

    def __init__(self, *faults):
        super().__init__(*faults, flat=True, screen="play")
        self.y = self.TOP

    @property
    def pos(self):
        return self.x, self.y + 0.4, 0

    def ground(self, x, z):
        return self.TOP if x + 0.4 > self.EDGE_X and "no block" not in self.faults else 0

    def move(self):
        self.floats = False
        steps = {"key:A": -0.1, "key:D": 0 if "dead key" in self.faults else 0.1}
        step = sum(steps.get(key, 0) for key in self.held)
        if self.ground(self.x + step, 0) <= self.y:
            self.x += step
        self.y = self.ground(self.x, 0)

    def ray(self, numbers, from_inside):
        x, y, _, end_x, end_y, _ = numbers
        is_hit = "no block" not in self.faults and x < self.EDGE_X < end_x and y == end_y < self.TOP
        return self.EDGE_X - x if is_hit else -1
