"""The sentence for each kind of mismatch, and how surprising it is."""

import math
import random
import re

import pytest

from playgoblin.analysis.derived.space import Axes
from playgoblin.night.comparing.blame import Blame
from playgoblin.night.comparing.edits import Edit
from playgoblin.night.comparing.mismatch import PLAYER, Mismatch, Subject
from playgoblin.night.comparing.surprise import surprise_of
from playgoblin.night.comparing.wording import Setting, sentence

IN_PIXELS = Setting(Axes("side", 32, "px", y_down=True))
GOLD = Subject("variable", "Stats", "gold")
BOX = "StyleBoxFlat(bg_color={}, border_width_left=2)"


def of(subject, before, old, new, **more):
    return Mismatch(Subject(*subject), old, new, before, **more)


def look(aspect, before, old, new, kind="look", **more):
    more = {"holder": "Slime#2", "names": ("Slime", "Sprite2D")} | more
    return of((kind, "/root/Cave/@Node2D@41/Sprite2D", aspect), before, old, new, **more)


SENTENCES = {
    "`Stats.gold` went from 100 to 90; now it goes to 110.": of(GOLD, 100, 90, 110),
    "`Stats.gold` went from 100 to 90; now it stays at 100.": of(GOLD, 100, 90, 100),
    "`Stats.gold` stayed at 100; now it goes to 90.": of(GOLD, 100, 100, 90),
    "`Stats.gold` started at 100; now it starts at 5000.": of(GOLD, None, 100, 5000, is_initial=True),
    "`Stats.gold` went from 0.3 to 0.333; now it goes to 12345.7.": of(GOLD, 0.1 + 0.2, 1 / 3, 12345.678),
    "`Stats.gold` went from 1 to 1.0001; now it goes to 1.0002.": of(GOLD, 1.0, 1.00011, 1.00022),
    "`Stats.gold` went from 1 to 2; now it goes to NaN.": of(GOLD, 1.0, 2.0, math.nan),
    "`Slime.state` went from `Idle` to `Stun`; now it goes to null.": of(
        ("variable", "Slime#3", "state"), "<Idle>", "<Stun>", None
    ),
    "The game went on; now it quits or crashes.": of(["ending"], False, False, True),
    "The game went from `title.tscn` to `town.tscn`; now it stays in `title.tscn`.": of(
        ["scene"], "res://ui/title.tscn", "res://town.tscn", "res://ui/title.tscn"
    ),
    "The game paused; now it keeps running.": of(("scene", "", "paused"), False, True, False),
    "`Gold` read “Gold: 90”; now it reads “Gold: '110'”.": of(
        ("text", "/root/Town/Gold", "text"), "Gold: 100", "Gold: 90", "Gold: `110`"
    ),
    "`Label` in `Hud` read “…and on and on and end”; now it reads “…and on and on and over”.": of(
        ("text", "/root/Hud/@VBoxContainer@3/@Label@7", "text"),
        "",
        *("on and " * 30 + end for end in ("end", "over")),
    ),
    "The sound `coin.wav` played; now it does not.": of(("sound", "res://sfx/coin.wav", "plays"), 0, 1, 0),
    "The sound `a.wav` played once; now it plays twice.": of(
        ("sound", "AudioStreamRandomizer(res://a.wav, res://b.wav, 1, 0)", "plays"), 0, 1, 2
    ),
    "The sound of `Beep` played at -6 dB; now it plays at no volume.": of(
        ("sound", "AudioStreamWAV(0.2 s)", "volume_db"), None, -6.0, -200.0, names=("/root/Town/Beep",)
    ),
    "`Sign` appeared; now it does not.": of(("presence", "/root/Town/Sign"), False, True, False),
    "The text “Paused” went away; now it stays.": of(["presence"], True, False, True, text="Paused"),
    "The colour of `Sprite2D` in `Slime` was red (#ff0000); now it is blue (#0000ff, 50% opaque).": look(
        "colour", (1, 1, 1, 1), (1, 0, 0, 1), (0, 0, 1, 0.5)
    ),
    "The draw order of `Sprite2D` in `Slime` was 0; now it is -1.": look(
        "order", None, 0, -1, is_initial=True
    ),
    "The image of `Sprite2D` in `Slime` was `a.png`; now it is `b.png`.": look(
        "image", None, "res://art/a.png", "res://art/b.png"
    ),
    "`Sprite2D` in `Slime` played the animation `hurt`; now it still plays `walk`.": look(
        "animation", "walk", "hurt", "walk"
    ),
    "`Sprite2D` in `Slime` was flipped; now it is not.": look("flipped", False, True, False),
    "`bg_color` in the `panel` style of `Sprite2D` in `Slime` was black (#000000); "
    "now it is green (#00ff00).": look(
        "style.panel", None, BOX.format("[0.0, 0.0, 0.0, 1.0]"), BOX.format("[0.0, 1.0, 0.0, 1.0]")
    ),
    "`Sprite2D` in `Slime` had 40 tiles; now some of them are other ones.": look(
        "tiles", None, "40 tiles, 0badf00d", "40 tiles, 12345678"
    ),
    "`Sprite2D` in `Slime` had 20 points between (0.0, 0.0) and (8.0, 4.0); "
    "now it has 20 points between (0.0, 0.0) and (9.5, 4.0).": look(
        "points",
        None,
        "20 points between (0.0, 0.0) and (8.0, 4.0), 0badf00d",
        "20 points between (0.0, 0.0) and (9.5, 4.0), 12345678",
    ),
    "The material of `Sprite2D` in `Slime` had one shader; now it has another.": look(
        "material", None, "ShaderMaterial(Shader(0badf00d), 1)", "ShaderMaterial(Shader(12345678), 1)"
    ),
    "`Sprite2D` in `Slime` was at (10, 20); now it is at (40, 15), which is 30 px right and 5 px up.": look(
        "position", None, (10.0, 20.0), (40.0, 15.0), "position", is_initial=True
    ),
    "`Sprite2D` in `Slime` moved 22 px down; now it moves 3 px right and 22 px down.": look(
        "position", (0.0, 0.0), (-0.0003, 22.0), (3.0, 22.0), "position"
    ),
    "The image of `Sprite2D` in `Slime` became `b.png`; now it stays `a.png`.": look(
        "image", "res://a.png", "res://b.png", "res://a.png"
    ),
    "The rotation of `Sprite2D` in `Slime` went from 0° to 90°; now it goes to -90°.": look(
        "rotation", 0.0, 1.5708, -1.5708, "position"
    ),
    "The player moved 3.2 px right; now it moves 3.2 px left and 1.6 px up.": of(
        PLAYER, (1, 0, 0), (1.1, 0, 0), (0.9, 0.05, 0)
    ),
    "The player moved 3.2 px down; now it stands still.": of(PLAYER, (1, 0, 0), (1, -0.1, 0), (1, 0, 0)),
    "The picture differs at the top right, on `Sign`, in 2% of the screen. That part was mostly "
    "yellow (#e0c030); now it is blue (#3060e0).": of(
        ("picture", "/root/Town/Sign", "top right"), None, "#e0c030", "#3060e0", text="2%"
    ),
}


@pytest.mark.parametrize("expected", SENTENCES)
def test_a_mismatch_is_said_in_the_makers_names(expected):
    assert sentence(SENTENCES[expected], IN_PIXELS) == expected


def test_a_sound_that_takes_anothers_place_is_one_sentence():
    coin, thud = (
        of(("sound", f"res://{name}.wav", "plays"), 0, *plays)
        for name, plays in [("coin", (1, 0)), ("thud", (0, 1))]
    )
    expected = "The sound `coin.wav` played; now `thud.wav` plays instead."
    assert sentence(coin, Setting(beside=[thud])) == expected
    assert sentence(thud, Setting(beside=[coin])) == expected


def test_what_only_comes_at_another_time_is_said_so():
    late, early = of(GOLD, 100, 90, 100), of(GOLD, 100, 100, 90)
    start = "`Stats.gold` went from 100 to 90; now that comes"
    assert sentence(late, Setting(lag_s=1.5)) == f"{start} about 1.5 s later."
    assert sentence(early, Setting(lag_s=-0.1)) == f"{start} a moment sooner."


@pytest.mark.parametrize("seed", range(5))
def test_any_values_that_a_writer_may_send_make_a_tidy_sentence(seed):
    chance = random.Random(seed)
    values = [
        None,
        True,
        0,
        -3,
        1 / 3,
        1e300,
        math.inf,
        math.nan,
        "",
        "`",
        "a\nb",
        "@Node2D@7",
        "Mesh()",
        "A(b=[)",
    ]
    values += [(), (1 / 3,), (0.1, 2 / 3), (1.0, math.inf, 3.0), (math.nan, 0.5, 2.0, -1.0), "res://a.png"]
    aspects = ["", "colour", "text", "plays", "pitch", "position", "rotation", "covers", "image", "a.b"]
    for _ in range(2000):
        kind = chance.choice(["scene", "variable", "text", "sound", "presence", "look", "position"])
        owner = {"variable": "Stats", "sound": "res://a.wav"}.get(
            kind, chance.choice(["", "/root", "/root/@A@7"])
        )
        mismatch = of(
            (kind, owner, chance.choice(aspects)),
            *chance.choices(values, k=3),
            is_initial=chance.random() < 0.3,
        )
        said = sentence(mismatch, IN_PIXELS)
        assert said.count("`") % 2 == 0, said
        assert said.isprintable(), said
        # What the game has written is quoted as it stands.
        assert kind == "text" or not re.search(r"\d{14}|None|@", said), said
        surprise_of(Blame(mismatch, Edit(file="a.gd"), is_tied=True))


@pytest.mark.parametrize(
    ("values", "new_text", "is_tied", "expected"),
    [
        ((100, 90, 110), "gold += 10", True, "reversed"),
        ((100, 90, 100), "", True, "vanished"),
        ((100, 90, 85), "luck = 15", False, "far"),
        ((100, 90, 80), "gold -= 10 * swords", True, "near"),
        ((100, 90, 85), "gold -= 15", True, "plain"),
    ],
)
def test_the_number_that_an_edit_set_is_the_least_surprising(values, new_text, is_tied, expected):
    edit = Edit(file="shop.gd", old_text="gold -= 10", new_text=new_text, new_blocks=frozenset([1]))
    assert surprise_of(Blame(of(GOLD, *values), edit, is_tied=is_tied)) == expected
