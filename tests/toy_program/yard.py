"""The game: a title, a yard with a chest and a plate, and a cellar. Stairs lead from each to the other.

Words among its arguments plant faults, or make another build:

    chest      The chest throws when the player comes up to it.
    primed     It only does so once the player has stood on the plate.
    fickle     Of the replays, only every second one has that error.
    reworded   It throws another error.
    alarm      An error comes once the yard has been open for a while.
    sign       The cellar shows placeholder text.
    shy        Replays have neither that text nor the chest's error.
    deaf       The key for left does nothing.
    seized     Nothing answers once the player has stood on the plate.
    trapdoor   The action `use` quits the game.
    moved      The player begins elsewhere.
    walled     A wall shuts off the part of the yard that has the chest.
"""

import math
from typing import NamedTuple

FPS = 60
SIDE_M = 16
SPEED_M_PER_S = 6
BODY_RADIUS_M = 0.4
REACH_M = 2
ALARM_FRAME = 8 * FPS
CHEST, PLATE, STAIRS = (13, 2.5), (3, 13), (14, 14)
MOVES = {"left": ("key:A", -1, 0), "right": ("key:D", 1, 0), "up": ("key:W", 0, -1), "down": ("key:S", 0, 1)}
BINDINGS = {action: key for action, (key, _, _) in MOVES.items()} | {"use": "key:E"}
BUTTONS = {"Start": [100, 50], "Credits": [100, 100]}


class Box(NamedTuple):
    low: tuple
    high: tuple

    def distance(self, start, end, from_inside):
        """How far a ray gets before it hits, or infinity."""
        enters, leaves = -math.inf, math.inf
        for low, high, origin, target in zip(self.low, self.high, start, end, strict=True):
            if origin != target:
                near, far = sorted(((low - origin) / (target - origin), (high - origin) / (target - origin)))
                enters, leaves = max(enters, near), min(leaves, far)
            elif not low <= origin <= high:
                return math.inf
        if enters > min(leaves, 1) or leaves <= 0:
            return math.inf
        if enters < 0:
            return 0 if from_inside else math.inf
        return enters * math.dist(start, end)

    def blocks(self, x, z):
        (west, _, north), (east, _, south) = self
        margin = BODY_RADIUS_M
        return west - margin < x < east + margin and north - margin < z < south + margin


def wall(west, north, east, south):
    return Box((west, 0, north), (east, 50, south))


FLOOR = Box((-1, -1, -1), (SIDE_M + 1, 0, SIDE_M + 1))
OUTER_WALLS = [
    wall(-1, -1, 0, SIDE_M + 1),
    wall(SIDE_M, -1, SIDE_M + 1, SIDE_M + 1),
    wall(-1, -1, SIDE_M + 1, 0),
    wall(-1, SIDE_M, SIDE_M + 1, SIDE_M + 1),
]
WALLS_AROUND_THE_CHEST = [wall(7, 0, 8, 7), wall(7, 6, SIDE_M, 7)]


class Yard:
    def __init__(self, words, log, scene, saved_text):
        self.words, self.log, self.saved_text = words, log, saved_text
        self.loads = 0
        self.shows_credits = self.was_on_the_plate = self.has_quit = False
        self.load(scene)

    def load(self, scene):
        self.scene, self.frames_in_scene = scene, 0
        self.loads += 1
        self.x, self.z = (5.0, 9.0) if "moved" in self.words else (3.0, 3.0)
        self.walls = OUTER_WALLS
        if "walled" in self.words and scene == "yard":
            self.walls = OUTER_WALLS + WALLS_AROUND_THE_CHEST
        if self.loads > 1:
            self.log("scene_change", scene)

    @property
    def pos(self):
        return None if self.scene == "title" else [round(self.x, 3), 0, round(self.z, 3)]

    def buttons(self):
        return BUTTONS if self.scene == "title" else {}

    def texts(self):
        if self.scene == "title":
            return ["Made by us"] if self.shows_credits else []
        if self.scene == "cellar" and "sign" in self.words:
            return ["TODO: name the cellar"]
        return [self.saved_text] if self.saved_text else []

    def ray(self, start, end, from_inside):
        distance = min(box.distance(start, end, from_inside) for box in (FLOOR, *self.walls))
        return distance if distance < math.inf else -1

    def click(self, label):
        if label == "Start":
            self.load("yard")
        else:
            self.shows_credits = not self.shows_credits

    def tick(self, held):
        self.frames_in_scene += 1
        if self.scene == "title" or (self.was_on_the_plate and "seized" in self.words):
            return
        if "trapdoor" in self.words and BINDINGS["use"] in held:
            self.has_quit = True
        was_at_the_chest = self.is_at(CHEST)
        self.walk(held)
        if self.is_at(STAIRS):
            self.load("cellar" if self.scene == "yard" else "yard")
        if self.scene == "cellar":
            return
        self.was_on_the_plate |= self.is_at(PLATE)
        if self.is_at(CHEST) and not was_at_the_chest:
            self.open_chest()
        if "alarm" in self.words and self.frames_in_scene == ALARM_FRAME:
            self.throw("The bell is null", "ring")

    def walk(self, held):
        for action, (key, east, south) in MOVES.items():
            if key not in held or (action == "left" and "deaf" in self.words):
                continue
            x, z = self.x + east * SPEED_M_PER_S / FPS, self.z + south * SPEED_M_PER_S / FPS
            if not any(box.blocks(x, z) for box in self.walls):
                self.x, self.z = x, z

    def is_at(self, place):
        return math.dist((self.x, self.z), place) < REACH_M

    def open_chest(self):
        if "chest" in self.words and (self.was_on_the_plate or "primed" not in self.words):
            self.throw("The lid is stuck" if "reworded" in self.words else "The chest is null", "open_chest")

    def throw(self, message, function):
        self.log("error", message, self.pos, kind="exception", file="yard.py", function=function, line=1)
