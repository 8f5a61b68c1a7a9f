"""A run of a game with no player: a title, its options, a table with a shop, and a vault that stays shut."""

import msgspec

from playgoblin.protocol.code import Code, OutlinedFunction, OutlinedStatement
from playgoblin.protocol.events import CLICK_S
from playgoblin.protocol.excerpts import Excerpt, write_excerpts
from playgoblin.protocol.files import CODE
from playgoblin.protocol.project import Project, Scene, write_project
from tests.helpers import add_picture, event, write_run

TITLE, TABLE, SHOP, VAULT = (f"res://{name}.tscn" for name in ("title", "table", "shop", "vault"))
RUN = "20260304-021500-s1"
AWKWARD = (
    'Can\u2019t load “Café” — """ \\ \x7f\x1b\n[[intended]]\ntype = "exception" <img src=x onerror=alert(1)>'
)
LONG = "res://" + "a_folder_with_a_long_name/" * 4 + "an_unbroken_file_name_" * 4 + ".gd"
PICTURED_S, UNPICTURED_S = 71, 150
"""When two errors come: one among a picture a second, and one long after the last."""


def press(t, name):
    frame = round(t * 60)
    return [event(t, "input", frame=frame, hold=[name]), event(t + 0.05, "input", frame=frame + 3)]


def click(t, label, path, source="", changes=("nodes",)):
    logged = event(
        t + CLICK_S, "click", label, path=path, source=source, changes=changes, wired=bool(changes)
    )
    return [*press(t, "mouse:left"), logged]


def in_order(*events):
    return sorted(events, key=lambda each: each["t"])


def write_menu_game(folder):
    events = in_order(
        event(0, "code_reached", blocks=[0]),
        event(0.5, "text", "Play", path="/root/Title/Menu/Play"),
        *click(2, "Options", "/root/Title/Menu/Options"),
        event(2.5, "text", "Louder", path="/root/Title/Options/VBoxContainer/Louder"),
        *click(4, "Louder", "/root/Title/Options/VBoxContainer/Louder", changes=()),
        *click(6, "Louder", "/root/Title/Options/VBoxContainer/Louder", changes=()),
        *click(8, "Back", "/root/Title/Options/VBoxContainer/Back"),
        *click(10, "Play", "/root/Title/Menu/Play"),
        event(10.1, "scene_change", TABLE),
        *press(20, "key:B"),
        event(20.5, "scene_met", SHOP, is_screen=True),
        *click(23, "Buy", "/root/Table/Shop/Buy", f"{SHOP}:Buy"),
        event(23.1, "error", "No gold", kind="exception", file="res://shop.gd", line=3),
        *(
            event(30 + n, "error", f"Card {'ABCDEFGH'[n]} is null", file=f"res://{n}.gd", line=1)
            for n in range(8)
        ),
        event(PICTURED_S, "error", AWKWARD, kind="exception", file="res://cafe.gd", line=9),
        event(UNPICTURED_S, "error", LONG, kind="exception", file=LONG, line=1, stack=[LONG]),
        *click(160, "Leave", "/root/Table/Shop/Leave", f"{SHOP}:Leave"),
        event(160.1, "scene_change", TITLE),
    )
    start = {"scene": TITLE, "game": "Cards", "build": "1.4", "commit": "cc02daa2ae1c", "fixed_fps": 60}
    run = write_run(folder / RUN, events, **start)
    for t in range(1, 101):
        add_picture(run, t, suffix="jpg")
    scenes = [Scene(TITLE), Scene(TABLE), Scene(SHOP, is_screen=True), Scene(VAULT), Scene(LONG)]
    write_excerpts(run, {"res://shop.gd:3": Excerpt(3, 2, ("func buy():", '\tpay(gold["<b>"])'))})
    write_project(run, Project(scenes=scenes))
    code = Code(
        2,
        (
            OutlinedFunction(
                LONG, "open_" * 12, (OutlinedStatement(1, "a", 0, -1), OutlinedStatement(2, "b", 1, 0))
            ),
        ),
        (),
        "",
    )
    (run / CODE).write_bytes(msgspec.json.encode(code))
    return run
