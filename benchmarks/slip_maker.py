"""Makes one everyday slip in a copy of a Godot project, at a seeded place chosen from its files."""

import random
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from playgoblin.project.godot.model import SETTINGS, GodotProject
from playgoblin.project.godot.parsing.respelling import COMMENT_OR_STRING
from playgoblin.project.godot.reach.reachability import Reachability
from playgoblin.project.godot.sweep.code import SweptCode

LONGER = " and then a good deal more that the writer added at the last moment, with no look at the screen"


class Slip(NamedTuple):
    file: str
    name: str
    """What a finding about it would name."""
    edit: Callable[[str], str] | None = None
    """Of the file's text. With none, the file is moved."""


def _swap(start: int, end: int, new: str) -> Callable[[str], str]:
    return lambda text: text[:start] + new + text[end:]


def _without_comments(source: str) -> str:
    return re.sub(COMMENT_OR_STRING, lambda found: "" if found[0].startswith("#") else found[0], source)


def _renamed_nodes(texts: dict[str, str], code: str) -> Iterator[Slip]:
    """Yields renamings of nodes as the editor does them: the scene's paths follow, and the scripts do not."""
    for file, text in texts.items():
        for name in re.findall(r'^\[node name="(\w+)"[^\n]* parent=', text, re.M):
            if re.search(rf'[$%/]{name}\b|get_node\("{name}\b', code):
                place = rf'((?:name=|parent=|from=|to=|path=|NodePath\()"(?:[^"\n]*/)?){name}(?=["/:])'
                yield Slip(file, name, partial(re.sub, place, rf"\g<1>{name}New"))


def _renamed_keys(texts: dict[str, str], code: str) -> Iterator[Slip]:
    for file, text in texts.items():
        for found in re.finditer(r'^[^#\n]*?(?:\w\[|\.get\(|\.has\()"(\w+)"', text, re.M):
            if file.endswith(".gd") and code.count(f'"{found[1]}"') > 1:
                yield Slip(file, found[1], _swap(*found.span(1), f"{found[1]}_new"))


def _moved_files(texts: dict[str, str], code: str) -> Iterator[Slip]:
    """Yields moves of the files that a script names. Scenes follow a move by themselves."""
    for address in sorted(set(re.findall(r'"(res://[^"%{]+\.\w+)"', code)) & texts.keys()):
        yield Slip(address, Path(address).name)


def _unbound_actions(texts: dict[str, str], code: str) -> Iterator[Slip]:
    for found in re.finditer(
        r'^(\w+)=\{\s*"deadzone"[^\[]*\[(Object.*?)\]\s*\}', texts[SETTINGS], re.M | re.S
    ):
        if f'"{found[1]}"' in code:
            yield Slip(SETTINGS, found[1], _swap(*found.span(2), ""))


def _disconnected_signals(texts: dict[str, str], code: str) -> Iterator[Slip]:
    for file, text in texts.items():
        for found in re.finditer(r'^\[connection .* method="(\w+)".*\n', text, re.M):
            yield Slip(file, found[1], _swap(*found.span(), ""))


def _misspelt_methods(texts: dict[str, str], code: str) -> Iterator[Slip]:
    defined = set(re.findall(r"\bfunc (\w{4,})", code))
    for file, text in texts.items():
        for found in re.finditer(r"^[^#\n]*?\.(\w+)\(", text, re.M) if file.endswith(".gd") else ():
            if found[1] in defined:
                yield Slip(file, wrong := found[1][:2] + found[1][3:], _swap(*found.span(1), wrong))


def _longer_labels(texts: dict[str, str], code: str) -> Iterator[Slip]:
    for file, text in texts.items():
        for found in re.finditer(
            r'^\[node [^\n]*type="(?:Label|Button)"(?:[^\n]|\n(?!\n))*?\ntext = "([^"]+)"', text, re.M
        ):
            yield Slip(file, "cut off", _swap(found.end(1), found.end(1), LONGER))


KINDS = {
    "node renamed": _renamed_nodes,
    "key renamed": _renamed_keys,
    "file moved": _moved_files,
    "action unbound": _unbound_actions,
    "signal disconnected": _disconnected_signals,
    "method misspelt": _misspelt_methods,
    "label lengthened": _longer_labels,
}


def make_slip(project: Path, seed: int) -> tuple[str, Slip]:
    """Makes one random slip in a file that the game uses. Any other would change nothing for a player."""
    swept, rng = SweptCode(Reachability(GodotProject.read(project))), random.Random(seed)
    used = [SETTINGS, *(name for name in swept.own_files(".gd", ".tscn", ".tres") if name in swept.used)]
    texts = {name: swept.model.files[name].read_text(encoding="utf-8-sig") for name in used}
    code = "\n".join(_without_comments(texts[name]) for name in used if name.endswith(".gd"))
    possible = {kind: slips for kind, find in KINDS.items() if (slips := list(find(texts, code)))}
    slip = rng.choice(possible[kind := rng.choice(list(possible))])
    path = swept.model.files[slip.file]
    if slip.edit:
        path.write_text(slip.edit(texts[slip.file]), encoding="utf-8")
    else:
        (folder := path.parent / "moved").mkdir()
        for file in (path, path.with_name(f"{path.name}.uid")):
            if file.is_file():
                file.rename(folder / file.name)
    return kind, slip
