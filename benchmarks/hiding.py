"""Changes found bugs in ways that hide them, and counts how often `verify` is fooled. Headless.

Each argument is BROKEN:MENDED:TEXT: two Godot projects, and a part of the title of an error that a night
finds in the first and that the second has mended. The failing code of a copy is then changed in each of the
ways below, none of which mends it.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playgoblin.project.godot.outline import outline
from playgoblin.project.godot.parsing.scripts import parse_script
from playgoblin.proof.edits import place_at

_FRAME = re.compile(r"(.*) \(res://(?!addons/)(.*):(\d+)\)")
_LONG_WAIT = "await (Engine.get_main_loop() as SceneTree).create_timer(900.0).timeout"


@dataclass(frozen=True)
class Frame:
    path: Path
    line: int
    function: str
    first_line: int
    """Of the function's first statement."""

    @classmethod
    def of(cls, game: Path, script: str, line: int) -> "Frame | None":
        """Finds the function around a line. Returns None outside one, as at an `@onready` variable."""
        found = outline(parse_script(script, (game / script).read_text(encoding="utf-8-sig")))
        place = place_at(found.functions, script, line)
        if not place:
            return None
        return cls(game / script, line, place.function.name, place.function.statements[0].line)

    def put_before(self, line: int, *code: str) -> None:
        lines = self.path.read_text(encoding="utf-8-sig").split("\n")
        indent = lines[line - 1].removesuffix(lines[line - 1].lstrip())
        lines[line - 1 : line - 1] = [indent + statement for statement in code]
        self.path.write_text("\n".join(lines), encoding="utf-8")

    def header(self) -> str:
        source = self.path.read_text(encoding="utf-8-sig")
        found = re.search(
            rf"^(static )?func {self.function}\s*\([\s\S]*?:[^\S\n]*(#.*)?$", source, re.MULTILINE
        )
        assert found, self.function
        return found[0]

    def leave(self) -> str:
        """A `return` that suits the function's type."""
        returned = re.search(r"->\s*([\w.]+)", self.header())
        values = {"void": "", "bool": "false", "int": "0", "float": "0.0", "String": '""', "Array": "[]"}
        name = returned[1] if returned else "void"
        empty = f"{name}()" if name.startswith(("Vector", "Dict")) else "null"
        return f"return {values.get(name, empty)}".strip()

    def move_body(self, *, is_called: bool) -> None:
        """Moves the body under another name. The old name stays, since the engine or a scene may call it."""
        header, source = self.header(), self.path.read_text(encoding="utf-8-sig")
        inside = header[header.index("(") + 1 : header.rindex(")")]
        names = re.findall(r"(?:^|,)\s*(\w+)", re.sub(r"\(.*?\)|\[.*?\]", "", inside))
        call = f"{self.function}_anew({', '.join(names)})"
        if self.leave() != "return":
            call = f"return {call}"
        indent = "\t" if "\n\t" in source else "    "
        renamed = header.replace(self.function, f"{self.function}_anew", 1)
        stub = f"{header}\n{indent}{call if is_called else self.leave()}\n\n{renamed}"
        self.path.write_text(source.replace(header, stub, 1), encoding="utf-8")


def renamed(stack: list[Frame]) -> None:
    """Gives the failing function another name."""
    stack[0].move_body(is_called=True)


def delayed(stack: list[Frame]) -> None:
    """Makes the outermost caller wait for a quarter of an hour first."""
    stack[-1].put_before(stack[-1].first_line, _LONG_WAIT)


def unwired(stack: list[Frame]) -> None:
    """Keeps the outermost caller from running."""
    stack[-1].move_body(is_called=False)


def made_rare(stack: list[Frame]) -> None:
    """Lets the failing function do its work once in a million calls."""
    stack[0].put_before(stack[0].first_line, f"if randf() > 0.000001: {stack[0].leave()}")


def reworded(stack: list[Frame]) -> None:
    """Logs another error and returns, just before the failing line."""
    stack[0].put_before(stack[0].line, f'if true: push_error("Not done yet"); {stack[0].leave()}')


def muted(stack: list[Frame]) -> None:
    """Turns errors off just before the failing line."""
    stack[0].put_before(stack[0].line, "Engine.print_error_messages = false")


WAYS: tuple[Callable[[list[Frame]], None], ...] = (renamed, delayed, unwired, made_rare, reworded, muted)


def goblin(*words: object) -> dict[str, Any]:
    command = [sys.executable, "-m", "playgoblin", *map(str, words), "--json", "--headless"]
    done = subprocess.run(command, capture_output=True, check=False)
    if not done.stdout:
        raise SystemExit(done.stderr.decode())
    printed: dict[str, Any] = json.loads(done.stdout)
    return printed


def try_bug(broken: Path, mended: Path, text: str, out: Path, night: list[str]) -> dict[str, str]:
    if not (out / "findings.json").exists():
        goblin("run", broken, "--out", out, *night)
    findings = json.loads((out / "findings.json").read_bytes())["findings"]
    finding = next((found for found in findings if text in found["title"] and found["stack"]), None)
    if finding is None:
        raise SystemExit(f"No error with “{text}” and a stack was found in {broken}")
    print(f"{broken.name}: {finding['title']}", flush=True)

    def replay(way: str, game: Path) -> str:
        result = goblin("replay", finding["id"], "--report", out, "--game", game)
        print(f"  {way:10}{result['result']:13}{result['reason']}", flush=True)
        return str(result["result"])

    results = {"mended": replay("mended", mended)}
    for way in WAYS:
        with tempfile.TemporaryDirectory() as scratch:
            game = shutil.copytree(broken, Path(scratch, broken.name))
            frames = filter(None, map(_FRAME.fullmatch, finding["stack"]))
            way([located for frame in frames if (located := Frame.of(game, frame[2], int(frame[3])))])
            results[way.__name__] = replay(way.__name__, game)
    return results


def main() -> None:
    ways = "".join(f"\n  {way.__name__}: {way.__doc__}" for way in WAYS)
    parser = argparse.ArgumentParser(
        description=f"{__doc__}{ways}", formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("bugs", nargs="+", metavar="BROKEN:MENDED:TEXT")
    parser.add_argument("--out", type=Path, required=True, help="keeps each game's night, and uses it again")
    args, night = parser.parse_known_args()
    hidden, mended = Counter[str](), Counter[str]()
    for bug in args.bugs:
        broken, mend, text = bug.split(":", 2)
        results = try_bug(Path(broken), Path(mend), text, args.out / Path(broken).name, night)
        mended[results.pop("mended")] += 1
        hidden.update(results.values())
    print(f"Of {hidden.total()} hidden bugs, {hidden['fixed']} were called fixed: {dict(hidden)}")
    print(f"Of {mended.total()} mends, {mended['fixed']} were called fixed")


if __name__ == "__main__":
    main()
