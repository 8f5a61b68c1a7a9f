"""Finds what in a Godot game only the system can keep off the network. The add-on cuts the other calls."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath

from playgoblin.project.godot.files import project_files
from playgoblin.project.godot.gdscript import COMMENT_OR_STRING

_WRITER = "addons/playgoblin/"
_BY_SUFFIX = {".cs": "C#", ".gdextension": "a native extension", ".gdc": "compiled scripts"}
_MAY_HOLD_A_SCRIPT = (".tscn", ".tres", ".scn", ".res")
_SOCKET = r"(?:StreamPeerTCP|PacketPeerUDP|WebSocket\w*Peer|ENetConnection|ENetMultiplayerPeer|HTTPClient)\b"
# The copy wraps `peer.connect_to_host(`, but not a call that a socket's subclass makes on itself.
_UNCUT = (
    r"\bOS\s*\.\s*(?:execute\w*|create_process|create_instance|open_with_program|callv?|call_deferred)\b"
    rf"|\b(?:UPNP|GDExtensionManager|load_resource_pack|GDScript\.new)\b|\bextends\s+{_SOCKET}"
)
_IN_A_SCRIPT = re.compile(rf"{COMMENT_OR_STRING}|(?P<call>{_UNCUT})")
_IN_A_BUILT_IN_SCRIPT = re.compile(rf"{_UNCUT}|\b{_SOCKET}")
_EDITOR_ONLY = re.compile(r"^extends\s+Editor(?:Script|\w*Plugin)\b", re.MULTILINE)


def ways_out_of_project(project: Path) -> tuple[str, ...]:
    names = (path.relative_to(project).as_posix() for path in project_files(project))
    return ways_out(names, lambda name: (project / name).read_bytes())


def ways_out(names: Iterable[str], read: Callable[[str], bytes]) -> tuple[str, ...]:
    """In words for the report, each with the first file that has it."""
    first: dict[str, str] = {}
    for name in names:
        if not name.startswith(_WRITER):
            for way in _ways_in(name, read):
                first.setdefault(way, name)
    return tuple(f"{way} ({name})" for way, name in first.items())


def _ways_in(name: str, read: Callable[[str], bytes]) -> Iterator[str]:
    suffix = PurePosixPath(name).suffix
    if suffix in _BY_SUFFIX:
        yield _BY_SUFFIX[suffix]
    elif suffix == ".gd" and not _EDITOR_ONLY.search(source := read(name).decode("utf-8-sig", "replace")):
        yield from (
            " ".join(found["call"].split()) for found in _IN_A_SCRIPT.finditer(source) if found["call"]
        )
    elif suffix in _MAY_HOLD_A_SCRIPT and b"script/source" in (data := read(name)):
        yield from (" ".join(call.split()) for call in _IN_A_BUILT_IN_SCRIPT.findall(data.decode("latin-1")))
