"""Drafts pairs of rules, of which one would hold a difference's old behaviour and the other its new."""

import json
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from pathlib import PurePosixPath
from typing import NamedTuple, TypeGuard

import msgspec

from playgoblin.analysis.derived.game_events import is_level_start
from playgoblin.analysis.derived.steps import steps_of
from playgoblin.analysis.derived.words import click_after, short_name
from playgoblin.config import USUAL_WITHIN_S, Config, Expect
from playgoblin.errors import GoblinError
from playgoblin.night.comparing.mismatch import Mismatch
from playgoblin.night.comparing.scanning import Parting
from playgoblin.night.comparing.spelling import is_generic
from playgoblin.project.game_names import GameNames
from playgoblin.protocol.messages import Fact
from playgoblin.protocol.run import TAPE_FPS, Run
from playgoblin.protocol.secret_names import HIDDEN
from playgoblin.variables.names import joined, root_of, spelled

MAX_NAMES = 4
MAX_TEXT_LETTERS = 80
LONGEST_WAIT_S = 4.0
"""From an input to what it is taken to have caused."""
SLACK_S = 0.15
DIGITS = 7
"""Rules take numbers that differ by less as equal."""


class Draft(NamedTuple):
    old: Expect
    new: Expect


class _Trigger(NamedTuple):
    words: str
    seconds_ago: float


def drafts(parting: Parting, mismatches: Sequence[Mismatch], run: Run, names: GameNames) -> list[Draft]:
    """The likeliest to be of use come first. Each is valid, and names only what the game may have."""
    scene = short_name(parting.scene) if is_level_start(run) else ""
    named = ((name, one) for one in mismatches if (name := _name_in_a_rule(one)) and _can_be_written(one))
    valid = []
    for name, mismatch in islice(named, MAX_NAMES):
        for old, new in _tables(name, mismatch, parting, run):
            with suppress(msgspec.ValidationError, GoblinError):
                draft = Draft(*(msgspec.convert(table | {"scene": scene}, Expect) for table in (old, new)))
                names.check(Config(expect=draft))
                valid.append(draft)
    return valid


def as_toml(rule: Expect) -> str:
    lines = ["[[expect]]"]
    for key in ("always", "after", "when", "then", "within", "scene"):
        if value := getattr(rule, key):
            is_plainer_as_literal = isinstance(value, str) and '"' in value and "'" not in value
            written = f"'{value}'" if is_plainer_as_literal else json.dumps(value, ensure_ascii=False)
            lines.append(f"{key} = {written}")
    return "\n".join(lines)


def _tables(
    name: str, mismatch: Mismatch, parting: Parting, run: Run
) -> Iterator[tuple[dict[str, object], dict[str, object]]]:
    before, old, new = mismatch.before, mismatch.old, mismatch.new
    if mismatch.is_initial:
        claims = [f"{name} == {_written(value)}" for value in (old, new)]
        entry = f"enter {short_name(run.scene_at(parting.frame / TAPE_FPS))}"
        yield {"after": entry, "then": claims[0]}, {"after": entry, "then": claims[1]}
        yield {"always": claims[0]}, {"always": claims[1]}
        return
    # What the game does from another value has not been seen.
    when = "" if before is None else f"{name} == {_written(before)}"
    for trigger, is_tight in product(_triggers(parting, run), (False, True)):
        table: dict[str, object] = {"after": trigger.words, "when": when}
        if is_tight:
            table["within"] = math.ceil(10 * (trigger.seconds_ago + SLACK_S)) / 10
        if is_tight or trigger.seconds_ago < USUAL_WITHIN_S:
            yield table | {"then": _effect(name, before, old)}, table | {"then": _effect(name, before, new)}


def _triggers(parting: Parting, run: Run) -> Iterator[_Trigger]:
    """A button says most, and a key least, since what a key does depends on where the player is."""
    t = parting.frame / TAPE_FPS
    presses = [step for step in steps_of(run, t) if step.inputs and step.kind != "walk"]
    last = next((step for step in presses[-1:] if t - step.ended <= LONGEST_WAIT_S), None)
    if last and last.button and (click := click_after(run, last.began)):
        node = short_name(last.button)
        is_unnamed = is_generic(node, ["Button", "TextureButton"])
        yield _Trigger(f"click {click.detail if is_unnamed and click.detail else node}", t - last.ended)
    if (edit := parting.edit) and edit.function:
        script = "".join(word[:1].upper() + word[1:] for word in PurePosixPath(edit.file).stem.split("_"))
        yield _Trigger(f"call {script}.{edit.function}", 0)
    if last and not last.button and len(last.inputs) == 1:
        yield _Trigger(f"press {min(last.inputs).removeprefix('key:')}", t - last.began)


def _effect(name: str, before: Fact, after: Fact) -> str:
    if after == before:
        return f"{name} == before({name})"
    if _is_number(before) and _is_number(after):
        return f"{name} == before({name}) {'+' if after > before else '-'} {_written(abs(after - before))}"
    return f"{name} == {_written(after)}"


def _name_in_a_rule(mismatch: Mismatch) -> str:
    """A thing's fact is taken for a property of its node. The trial shows whether it is one."""
    kind, owner, aspect = mismatch.subject
    if kind == "variable":
        return joined(root_of(owner), aspect)
    root, nodes = root_of(mismatch.holder), owner.split("/")
    if kind not in ("text", "look") or not root or root not in nodes or not aspect.isidentifier():
        return ""
    name = root
    for step in (*nodes[nodes.index(root) + 1 :], aspect):
        name = joined(name, spelled(step))
    return "" if "@" in name else name


def _can_be_written(mismatch: Mismatch) -> bool:
    for value in (mismatch.before, mismatch.old, mismatch.new):
        if isinstance(value, str):
            if len(value) > MAX_TEXT_LETTERS or HIDDEN in value or not value.isprintable():
                return False
        elif isinstance(value, tuple) or (value is not None and not math.isfinite(value)):
            return False
    return HIDDEN not in mismatch.subject.aspect


def _is_number(value: Fact) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _written(value: Fact) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else repr(round(value, DIGITS))
    return json.dumps(value, ensure_ascii=False)
