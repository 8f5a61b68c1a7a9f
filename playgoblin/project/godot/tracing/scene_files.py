"""Which exported variables were left empty, since a scene names a file that did not load."""

import re
from collections.abc import Iterable
from contextlib import suppress

from playgoblin.project.godot.tracing.scripts import Scripts
from playgoblin.protocol.events import Error, Event

_REFERENCE = re.compile(
    r"(res://.+?):\d+ - Parse Error: \[ext_resource\] referenced non-existent resource at: (.+?)\.?"
)


def emptied_variables(scripts: Scripts, errors: Iterable[Event[Error]]) -> dict[tuple[str, str], str]:
    """By script and variable, the file that is missing in the end."""
    references = [
        (found[1], found[2]) for event in errors if (found := _REFERENCE.fullmatch(event.detail[:1000]))
    ]
    lacks = dict(references)
    emptied = {}
    for scene, file in dict.fromkeys(references):
        text, root = _text(scripts, scene), file
        for _ in lacks:
            root = lacks.get(root, root)
        paths = _paths(text)
        for section in text.split("\n["):
            for name, resource in re.findall(r'^(\w+) = .*?ExtResource\("(.+?)"\)', section, re.M):
                script = _script_of(scripts, section, paths) if paths.get(resource) == file else ""
                if script and (owner := scripts.owner(script, name)):
                    emptied[owner, name] = root
    return emptied


def _text(scripts: Scripts, file: str) -> str:
    with suppress(KeyError, OSError):
        return scripts.files[file].read_text(encoding="utf-8", errors="replace")
    return ""


def _paths(text: str) -> dict[str, str]:
    return {
        name: path for path, name in re.findall(r'^\[ext_resource .*?path="(.+?)" id="(.+?)"', text, re.M)
    }


def _script_of(scripts: Scripts, section: str, paths: dict[str, str], depth: int = 4) -> str:
    """A node's own, or that of the scene which it is an instance of."""
    if own := re.search(r'^script = ExtResource\("(.+?)"\)', section, re.M):
        return paths.get(own[1], "")
    if not (depth and (instance := re.match(r'node .*instance=ExtResource\("(.+?)"\)', section))):
        return ""
    text = _text(scripts, paths.get(instance[1], ""))
    root = next((own for own in text.split("\n[") if own.startswith("node ")), "")
    return _script_of(scripts, root, _paths(text), depth - 1)
