"""Finds what in a Godot game only the system can keep off the network. The add-on cuts the other calls."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePosixPath

from playgoblin.project.godot.model import WRITER, GodotProject
from playgoblin.project.godot.scripts import Script
from playgoblin.project.godot.syntax import Member, Name, dotted_name

_BY_SUFFIX = {".cs": "C#", ".gdextension": "a native extension", ".gdc": "compiled scripts"}
_BINARY = (".scn", ".res")
_SOCKETS = (
    "StreamPeerTCP",
    "PacketPeerUDP",
    "WebSocketPeer",
    "WebSocketMultiplayerPeer",
    "ENetConnection",
    "ENetMultiplayerPeer",
    "HTTPClient",
)
_UNCUT_MEMBERS = (
    "OS.execute",
    "OS.execute_with_pipe",
    "OS.create_process",
    "OS.create_instance",
    "OS.open_with_program",
    "OS.call",
    "OS.callv",
    "OS.call_deferred",
    "GDScript.new",
)
_UNCUT_NAMES = ("UPNP", "GDExtensionManager", "load_resource_pack")
_SIGNS = (*_UNCUT_MEMBERS, *_UNCUT_NAMES, *_SOCKETS)


def ways_out(project: GodotProject, files: Iterable[str], read: Callable[[str], bytes]) -> tuple[str, ...]:
    """In words for the report, each with the first file that has it. The files may lie in a pack."""
    found = [(address, way) for address in files for way in _ways_in_file(address, read)]
    # A space may stand around a dot, so the first word of each sign picks the scripts.
    scripts = project.scripts(naming=["OS", "GDScript", *_UNCUT_NAMES, *_SOCKETS])
    found += [(script.file, way) for script in scripts for way in _ways_in_script(script)]
    first: dict[str, str] = {}
    for address, way in sorted(found, key=lambda pair: pair[0]):
        if not address.startswith(WRITER):
            first.setdefault(way, address.removeprefix("res://"))
    return tuple(f"{way} ({name})" for way, name in first.items())


def _ways_in_file(address: str, read: Callable[[str], bytes]) -> Iterator[str]:
    suffix = PurePosixPath(address).suffix
    if suffix in _BY_SUFFIX:
        yield _BY_SUFFIX[suffix]
    elif suffix in _BINARY and b"script/source" in (data := read(address)):
        yield from _signs_in(data.decode("latin-1"))


def _ways_in_script(script: Script) -> Iterator[str]:
    base = script.top.extends
    if base.startswith("Editor") and base.endswith(("Script", "Plugin")):
        return
    # The copy wraps `peer.connect_to_host(`, but not a call that a socket's subclass makes on itself.
    yield from (f"extends {each.extends}" for each in script.classes if each.extends in _SOCKETS)
    for expression in script.expressions():
        if isinstance(expression, Name | Member):
            if expression.name in _UNCUT_NAMES:
                yield expression.name
            elif (name := dotted_name(expression)) in _UNCUT_MEMBERS:
                yield name
    for start, end in script.unread:
        yield from _signs_in(script.source[start:end])


def _signs_in(code: str) -> Iterator[str]:
    """For code that the copy cannot change, so that its sockets are ways out too."""
    return (sign for sign in _SIGNS if sign in code)
