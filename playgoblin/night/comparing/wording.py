"""Says a mismatch as a tester would: what the old build did, and then what the new one does."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from playgoblin.analysis.derived.space import Axes
from playgoblin.analysis.derived.words import duration, plural
from playgoblin.night.comparing.mismatch import PLAYER, Mismatch, Subject
from playgoblin.night.comparing.resources import DEFAULT, differing_detail, files_in, is_described, summary_of
from playgoblin.night.comparing.spelling import (
    FILE,
    code,
    colour,
    digits_for,
    file_name,
    number,
    quoted,
    spelled,
    thing,
)
from playgoblin.protocol.differences import DifferenceKind
from playgoblin.protocol.messages import Fact
from playgoblin.variables.names import joined, root_of

A_MOMENT_S = 0.15
SILENT_DB = -80
SLIGHT = 0.001
"""Of a move. A smaller part of it is told only if nothing else differs."""
FINE_DIGITS = 4
"""Decimals of a place."""
ASPECTS = {
    "order": "draw order",
    "layer": "canvas layer",
    "fill": "colour",
    "frame": "animation frame",
    "speed": "animation speed",
    "centre": "view's centre",
    "surface": "material",
}
"""The facts whose own names would not say what they are."""


class Setting(NamedTuple):
    """What a sentence needs besides its mismatch."""

    axes: Axes = Axes("plan")
    beside: Sequence[Mismatch] = ()
    """The others of the same moment."""
    lag_s: float = 0
    """How much later the new build does what the old one did. Negative if it does that sooner."""


def sentence(mismatch: Mismatch, setting: Setting) -> str:
    if setting.lag_s:
        done = mismatch.old if setting.lag_s > 0 else mismatch.new
        as_done = replace(mismatch, old=done, new=mismatch.before)
        old, _ = _CLAUSES[mismatch.subject.kind](as_done, Setting(setting.axes))
        by = "a moment" if abs(setting.lag_s) < A_MOMENT_S else f"about {duration(abs(setting.lag_s))}"
        new = f"that comes {by} {'later' if setting.lag_s > 0 else 'sooner'}"
    else:
        old, new = _CLAUSES[mismatch.subject.kind](mismatch, setting)
    return f"{old[0].upper()}{old[1:]}; now {new}."


def name_of(mismatch: Mismatch) -> str:
    """The variable as a rule names it, the thing, or the sound's file."""
    kind, owner, aspect = mismatch.subject
    if kind == "variable":
        return joined(root_of(owner), aspect)
    if kind in ("scene", "ending") or mismatch.subject == PLAYER:
        return aspect if kind == "scene" and aspect else owner or kind
    return _sound_name(mismatch).replace("`", "") if kind == "sound" else thing(mismatch).replace("`", "")


def stand_in(mismatch: Mismatch, beside: Sequence[Mismatch]) -> Mismatch | None:
    """Finds the sound or the thing that one build has in place of this one, which only the other has."""

    def is_lone(one: Mismatch) -> bool:
        is_counted = one.subject.kind == "presence" or one.subject[::2] == ("sound", "plays")
        return is_counted and not one.before and bool(one.old) != bool(one.new)

    others = (one for one in beside if one.subject.kind == mismatch.subject.kind and is_lone(one))
    return next((one for one in others if is_lone(mismatch) and bool(one.old) != bool(mismatch.old)), None)


def _course(subject: str, mismatch: Mismatch, words: Sequence[str]) -> tuple[str, str]:
    """For whatever goes from one value to another. `words` are those for before, old and new."""
    before, old, new = words
    if old == new:
        return f"{subject} had one value", "it has another"
    if mismatch.is_initial:
        return f"{subject} was {old}", f"it is {new}"
    if mismatch.before is None:
        return f"{subject} became {old}", f"it becomes {new}"
    if mismatch.old == mismatch.before:
        return f"{subject} stayed at {old}", f"it goes to {new}"
    return (
        f"{subject} went from {before} to {old}",
        f"it stays at {new}" if mismatch.new == mismatch.before else f"it goes to {new}",
    )


def _values(mismatch: Mismatch) -> list[str]:
    return spelled(mismatch.before, mismatch.old, mismatch.new)


def _ending(mismatch: Mismatch, _: Setting) -> tuple[str, str]:
    return ("the game quit", "it goes on") if mismatch.old else ("the game went on", "it quits or crashes")


def _scene(mismatch: Mismatch, _: Setting) -> tuple[str, str]:
    if mismatch.subject.aspect:
        if mismatch.old == mismatch.before:
            was = "stayed paused" if mismatch.old else "kept running"
        else:
            was = "paused" if mismatch.old else "went on from its pause"
        if mismatch.new == mismatch.before:
            return f"the game {was}", "it stays paused" if mismatch.new else "it keeps running"
        return f"the game {was}", "it pauses" if mismatch.new else "it goes on"
    before, old, new = _values(mismatch)
    if not mismatch.before:
        return f"the game began in {old}", f"it begins in {new}"
    if mismatch.old == mismatch.before:
        return f"the game stayed in {old}", f"it goes to {new}"
    stays = "it stays in" if mismatch.new == mismatch.before else "it goes to"
    return f"the game went from {before} to {old}", f"{stays} {new}"


def _variable(mismatch: Mismatch, _: Setting) -> tuple[str, str]:
    name, (before, old, new) = code(name_of(mismatch)), _values(mismatch)
    if mismatch.is_initial and old != new:
        return f"{name} started at {old}", f"it starts at {new}"
    return _course(name, mismatch, (before, old, new))


def _text(mismatch: Mismatch, _: Setting) -> tuple[str, str]:
    texts = [str(value or "") for value in (mismatch.old, mismatch.new)]
    old, new = (quoted(text, texts) if text.strip() else "nothing" for text in texts)
    if old == new:
        return f"{thing(mismatch)} read {old}", "its spaces or line breaks differ"
    still = " still" if mismatch.new == mismatch.before else ""
    return f"{thing(mismatch)} read {old}", f"it{still} reads {new}"


def _sound(mismatch: Mismatch, setting: Setting) -> tuple[str, str]:
    sound, aspect = f"the sound {_sound_name(mismatch)}", mismatch.subject.aspect
    if other := stand_in(mismatch, setting.beside):
        was, now = (mismatch, other) if mismatch.old else (other, mismatch)
        if _sound_name(was) == _sound_name(now):
            return f"{sound} played", "it plays with other settings"
        return f"the sound {_sound_name(was)} played", f"{_sound_name(now)} plays instead"
    old, new = spelled(mismatch.old, mismatch.new)
    if aspect == "pitch":
        return f"{sound} played at a pitch of {old}", f"its pitch is {new}"
    if aspect != "plays":
        return f"{sound} played at {_volume(mismatch.old, old)}", f"it plays at {_volume(mismatch.new, new)}"
    if not (mismatch.old and mismatch.new):
        return (f"{sound} played", "it does not") if mismatch.old else (f"{sound} did not play", "it does")
    old, new = ({"1": "once", "2": "twice"}.get(times, f"{times} times") for times in (old, new))
    return f"{sound} played {old}", f"it plays {new}"


def _volume(decibels: Fact, in_words: str) -> str:
    return "no volume" if isinstance(decibels, int | float) and decibels <= SILENT_DB else f"{in_words} dB"


def _sound_name(mismatch: Mismatch) -> str:
    """One that has no file is named after what plays it."""
    if files := files_in(mismatch.subject.owner):
        return file_name(files[0])
    if mismatch.names and mismatch.names[0] and is_described(mismatch.subject.owner):
        return "of " + thing(Mismatch(Subject("sound", mismatch.names[0]), None, None))
    return code(mismatch.subject.owner)


def _presence(mismatch: Mismatch, setting: Setting) -> tuple[str, str]:
    shown = _shown(mismatch)
    if other := stand_in(mismatch, setting.beside):
        old, new = (shown, _shown(other)) if mismatch.old else (_shown(other), shown)
        if old != new:
            return f"{old} appeared", f"{new} appears instead"
    if mismatch.before:
        return (f"{shown} stayed in view", "it goes") if mismatch.old else (f"{shown} went away", "it stays")
    return (f"{shown} appeared", "it does not") if mismatch.old else (f"{shown} did not appear", "it does")


def _shown(mismatch: Mismatch) -> str:
    if not mismatch.text.strip():
        return thing(mismatch)
    text = f"the text {quoted(mismatch.text)}"
    return f"{text} of {thing(mismatch)}" if mismatch.subject.owner else text


def _look(mismatch: Mismatch, _: Setting) -> tuple[str, str]:
    name, aspect, old, new = thing(mismatch), mismatch.subject.aspect, mismatch.old, mismatch.new
    if aspect == "animation" and old and new:
        still = " still" if new == mismatch.before else ""
        return f"{name} played the animation {code(str(old))}", f"it{still} plays {code(str(new))}"
    if aspect == "covers" and isinstance(old, int) and isinstance(new, int):
        was = f"{name} was drawn in front of {plural(old, 'thing')} that it overlaps"
        return was, f"it is in front of {new or 'none'}"
    if isinstance(old, bool) and aspect.endswith(("ed", "ing", "_down", "wards")):
        state = aspect.replace("_", " ")
        return f"{name} was {state if old else f'not {state}'}", "it is" if new else "it is not"
    subject = f"the {_aspect(aspect)} of {name}"
    if (had := summary_of(old)) and (has := summary_of(new)):
        owner = name if aspect in had else subject
        return f"{owner} had {had}", f"it has {has}" if had != has else "some of them are other ones"
    if is_described(old) or is_described(new):
        if (detail := differing_detail(old, new)) is None:
            held = "shader" if "Shader(" in str(old) else "list of values"
            return f"{subject} had one {held}", "it has another"
        subject = f"{code(detail.name)} in {subject}" if detail.name else subject
        aspect, old, new = detail.name or aspect, detail.old, detail.new
    elif not (isinstance(old, str | bool) or _is_colour(aspect, old)):
        return _course(subject, mismatch, _values(mismatch))
    was, now = _looks(aspect, old, new)
    if was == now:
        was, now = spelled(old, new)
    if mismatch.new == mismatch.before:
        return f"{subject} became {was}", f"it stays {now}"
    return f"{subject} was {was}", f"it is {now}"


def _aspect(aspect: str) -> str:
    group, _, item = aspect.partition(".")
    if not item:
        return ASPECTS.get(aspect) or (aspect.replace("_", " ") if aspect.isidentifier() else code(aspect))
    if group == "volume_db":
        return f"volume, in dB, of the bus {code(item)}"
    return code(item) if group == "theme" else f"{code(item)} {group}"


def _is_colour(aspect: str, value: Fact) -> bool:
    is_named_so = "colo" in aspect or aspect in ("fill", "background", "modulate", "emission")
    return (
        is_named_so and isinstance(value, tuple) and len(value) in (3, 4) and all(map(math.isfinite, value))
    )


def _looks(aspect: str, *values: Fact) -> list[str]:
    def look(value: Fact, plainly: str) -> str:
        if isinstance(value, bool):
            return "on" if value else "off"
        if isinstance(value, tuple) and _is_colour(aspect, value):
            return colour(value)
        return DEFAULT if value in (DEFAULT, "default") else "none" if value in ("", None) else plainly

    return list(map(look, values, spelled(*values)))


def _position(mismatch: Mismatch, setting: Setting) -> tuple[str, str]:
    is_player, axes = mismatch.subject == PLAYER, setting.axes
    name = "the player" if is_player else thing(mismatch)
    values = (mismatch.before, mismatch.old, mismatch.new)
    if mismatch.subject.aspect == "rotation":
        degrees = spelled(*map(_in_degrees, values))
        return _course(f"the rotation of {name}", mismatch, [f"{angle}°" for angle in degrees])
    before, old, new = (_in_the_editor(value, axes) if is_player else value for value in values)
    if not (isinstance(old, tuple) and isinstance(new, tuple) and len(old) == len(new)):
        return _course(f"the position of {name}", mismatch, _values(mismatch))
    is_y_down = axes.y_down if is_player else True
    unit = axes.unit if is_player else "px" if len(old) == 2 else "m"
    if mismatch.is_initial or not (isinstance(before, tuple) and len(before) == len(old)):
        was, now = spelled(old, new)
        return f"{name} was at {was}", f"it is at {now}, which is {_moves(old, [new], unit, is_y_down)[0]}"
    was, now = _moves(before, [old, new], unit, is_y_down)
    return (
        f"{name} {f'moved {was}' if was else 'stood still'}",
        f"it moves {now}" if now else "it stands still",
    )


def _in_the_editor(place: Fact, axes: Axes) -> Fact:
    return axes.to_engine((place[0], place[1], place[2]), FINE_DIGITS) if isinstance(place, tuple) else place


def _in_degrees(angle: Fact) -> Fact:
    if isinstance(angle, tuple):
        return tuple(round(math.degrees(part), 2) for part in angle)
    return round(math.degrees(angle), 2) if isinstance(angle, int | float) else angle


def _moves(start: Sequence[float], ends: Sequence[Sequence[float]], unit: str, is_y_down: bool) -> list[str]:
    """Such as "3.3 px right and 2 px up". Empty for no move."""
    steps = [tuple(round(to - at, FINE_DIGITS) for at, to in zip(start, end, strict=True)) for end in ends]
    ways = [("left", "right"), ("up", "down") if is_y_down else ("down", "up")]
    if len(start) != len(ways):
        ways = [(f"along -{axis}", f"along +{axis}") for axis in "xyz"]
    plain = [tuple(part if abs(part) > SLIGHT * math.hypot(*step) else 0 for part in step) for step in steps]
    steps = plain if len(set(plain)) == len(set(steps)) else steps
    digits = digits_for(steps)
    return [
        " and ".join(
            f"{number(abs(part), digits)} {unit} {way[part > 0]}"
            for part, way in zip(step, ways, strict=False)
            if part
        )
        for step in steps
    ]


def _picture(mismatch: Mismatch, _: Setting) -> tuple[str, str]:
    """Its owner is a thing where that is known, and otherwise a file. Its values are mean colours."""
    owner, place = mismatch.subject.owner, mismatch.subject.aspect
    is_file = FILE.fullmatch(owner) or not owner.startswith("/")
    where = {"all over": place, "middle": "in the middle"}.get(place, f"at the {place}")
    on = "" if is_file else f", on {thing(mismatch)}"
    old, new = (
        colour([part / 255 for part in bytes.fromhex(str(value)[1:])])
        for value in (mismatch.old, mismatch.new)
    )
    start = f"the picture differs {where}{on}, in {mismatch.text} of the screen. That part"
    if old.split()[0] == new.split()[0]:
        return f"{start} averaged {old}", f"it averages {new}"
    return f"{start} was mostly {old}", f"it is {new}"


_CLAUSES: dict[DifferenceKind, Callable[[Mismatch, Setting], tuple[str, str]]] = {
    "ending": _ending,
    "scene": _scene,
    "variable": _variable,
    "text": _text,
    "sound": _sound,
    "presence": _presence,
    "look": _look,
    "position": _position,
    "picture": _picture,
}
"""Each gives the clause for the old build, and the one that follows "now"."""
