"""project.json: what a project has, and how it differs from an earlier build. One run of a night holds it."""

from pathlib import Path

import msgspec
from msgspec import Struct

from playgoblin.protocol.code_map import CodeMap
from playgoblin.protocol.files import PROJECT, read_own_json

Texts = dict[str, dict[str, str]]
"""By scene, and then by the node's path."""


class Scene(Struct, frozen=True, omit_defaults=True):
    path: str
    is_screen: bool = False
    scripts: tuple[str, ...] = ()
    base: str = ""
    """The scene that it inherits."""
    nodes: tuple[str, ...] = ()


class Connection(Struct, frozen=True, array_like=True):
    scene: str
    node: str
    signal: str
    script: str
    method: str


class Change(Struct, omit_defaults=True):
    since: str
    commits: list[str] = []
    added: list[str] = []
    removed: list[str] = []
    changed: list[str] = []
    lines: list[tuple[str, int, int]] = []
    """The script, line and block of each statement that is new."""
    retired: list[str] = []
    """What the last night met, and the project no longer has or uses."""


class Keys(Struct, omit_defaults=True):
    """The dictionary keys that the scripts name."""

    by_function: dict[str, list[str]] = {}
    lone: list[str] | None = None
    """Those that are only read, or only written. None where only a part of the project was read."""
    required: list[str] = []
    """The lone ones that are read with no thought that they may be absent."""
    broken: dict[str, str] = {}
    """The lone ones that a rename left behind, each with a note of that."""


class Project(Struct, omit_defaults=True):
    commit: str = ""
    files: dict[str, str] = {}
    """A hash of each."""
    unused: list[str] = []
    """Scenes and scripts that nothing leads to, and functions as script:name that nothing names."""
    scenes: list[Scene] = []
    mentions: dict[str, int] = {}
    """How often the files that are used name each scene."""
    connections: list[Connection] = []
    unbound: list[str] = []
    """Actions that the game reads, and that have no key or button."""
    actions: list[str] = []
    keys: Keys = msgspec.field(default_factory=Keys)
    texts: Texts = {}
    """Where one has outgrown its place, the last words that fitted."""
    languages: list[str] = []
    windows: list[str] = []
    """The other shapes that its window is meant to take."""
    unswept: str = ""
    """Why the engine could not load it all, if it could not."""
    change: Change | None = None
    only_the_change: bool = False
    """The night played only what had changed."""
    code_map: CodeMap | None = None
    is_only_listed: bool = False
    """No engine loaded its files, and its scenes are no files: they are known only from play."""
    quoted: dict[str, int] = {}
    """For such a project, how often its code has each short text in quotes, by the text's `key_of`."""


def read_project(folder: Path) -> Project | None:
    return read_own_json(folder, PROJECT, Project)


def write_project(folder: Path, project: Project) -> None:
    (folder / PROJECT).write_bytes(msgspec.json.encode(project))
