"""Sends some calls of the copy's scripts to the writer's stand-ins."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from playgoblin.engines.godot import stand_ins
from playgoblin.project.godot.files import INSTALLED, project_files
from playgoblin.project.godot.gdscript import COMMENT_OR_STRING

_MAY_HOLD_SCRIPTS = (".gd", ".tscn", ".tres")

_BUILT_IN_SCRIPT = re.compile(r'^(script/source = ")([^"\\]*(?:\\.[^"\\]*)*)"', re.M | re.S)
_NO_MEMBER = r"(?<![\w.$])(?<!func )(?<!signal )"
_WAIT = r"(?P<lead>(?:^|[:;])[ \t]*)(?P<waited_on>[\w.]+(?:\[\w+\])?)\.wait\(\)"
_CLOSES = re.compile(r"\s*\)")


class Rerouter:
    def __init__(self, scripts: Iterable[str]) -> None:
        """`scripts` are all of the project's, since any of them may define a method that another calls."""
        code = "\n".join(scripts)
        defined = set(re.findall(r"\bfunc\s+(\w+)", code))
        methods = stand_ins.REPLACED_METHODS.items()
        self._replaced = stand_ins.REPLACED | stand_ins.REPLACED_ANYWHERE
        self._replaced |= {f".{name}()": f".{call}" for name, call in methods if name not in defined}
        self._wrapped = {f"{call}(": wrapper for call, wrapper in stand_ins.WRAPPED.items()}
        self._wrapped |= {
            f".{name}(": wrapper for name, wrapper in stand_ins.WRAPPED_METHODS.items() if name not in defined
        }
        calls = [*self._replaced, *self._wrapped]
        self._signs = re.compile("|".join(map(re.escape, [*calls, ".wait()"])))
        # Comments and strings are matched too, so that a call that they only mention is passed over.
        tokens = [COMMENT_OR_STRING, f"(?P<call>{'|'.join(map(_pattern_of, calls))})", r"[()\[\]{},]"]
        self._tokens = re.compile("|".join(tokens))
        self._waits = re.compile(f"{COMMENT_OR_STRING}|{_WAIT}", re.M) if "Semaphore" in code else None

    def file(self, name: str, data: bytes) -> bytes:
        """A script, or a scene or resource, which may have scripts built into it."""
        text = data.decode("utf-8", "surrogateescape")
        text = self.script(text) if name.endswith(".gd") else _BUILT_IN_SCRIPT.sub(self._built_in, text)
        return text.encode("utf-8", "surrogateescape")

    def script(self, source: str) -> str:
        """No line is added or removed."""
        if not self._signs.search(source):
            return source
        is_wrapping: list[bool] = []
        """For each open bracket, whether its first argument has been wrapped and not yet closed."""

        def change(match: re.Match[str]) -> str:
            token = match[0]
            if token in self._wrapped and not _CLOSES.match(source, match.end()):
                is_wrapping.append(True)
                return f"{token}{self._wrapped[token]}("
            if token in (")", "]", "}", ",") and is_wrapping:
                closing = ")" if is_wrapping.pop() else ""
                if token == ",":
                    is_wrapping.append(False)
                return closing + token
            if token in ("(", "[", "{") or (match["call"] and token.endswith("(")):
                is_wrapping.append(False)
            return self._replaced.get(token, token)

        changed = self._tokens.sub(change, source)
        return self._waits.sub(_rerouted_wait, changed) if self._waits else changed

    def _built_in(self, match: re.Match[str]) -> str:
        source = re.sub(r'\\([\\"])', r"\1", match[2])
        if (changed := self.script(source)) == source:
            return match[0]
        return match[1] + re.sub(r'([\\"])', r"\\\1", changed) + '"'


def reroute_calls(*folders: Path) -> None:
    """Changes the files in place. Together, the folders must hold all of the project's scripts."""
    files = {
        path.as_posix(): data
        for folder in folders
        for path in project_files(folder)
        if path.suffix in _MAY_HOLD_SCRIPTS and not path.is_relative_to(folder / INSTALLED)
        if _has_script(path.name, data := path.read_bytes())
    }
    for name, changed in rerouted_files(files).items():
        Path(name).write_bytes(changed)


def rerouted_files(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Those that change."""
    rerouter = Rerouter(data.decode("utf-8", "replace") for data in files.values())
    return {name: changed for name, data in files.items() if (changed := rerouter.file(name, data)) != data}


def _has_script(name: str, data: bytes) -> bool:
    return name.endswith(".gd") or b"\nscript/source = " in data


def _pattern_of(call: str) -> str:
    if call in stand_ins.REPLACED_ANYWHERE:
        return rf"\b{re.escape(call)}\b"
    start = "" if call.startswith(".") else _NO_MEMBER
    return start + re.escape(call) + ("" if call.endswith(("(", ")")) else r"\b")


def _rerouted_wait(match: re.Match[str]) -> str:
    return f"{match['lead']}{stand_ins.WAIT}({match['waited_on']})" if match["waited_on"] else match[0]
