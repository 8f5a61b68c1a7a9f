"""What a sweep of a project's files comes to, whatever its engine."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from playgoblin.protocol.code import Code
from playgoblin.protocol.events import BrokenReference, TextOutgrown
from playgoblin.protocol.project import Project

Broken = tuple[str, BrokenReference]
"""The name that leads nowhere, and the facts."""
Outgrown = tuple[str, TextOutgrown]
"""The text that no longer fits, and the facts."""


class Swept(NamedTuple):
    project: Project
    broken: list[Broken]
    """With every lone key, though few of those are faults."""
    outgrown: list[Outgrown]
    code: Code | None = None
    """The outline of its files, for a game that has none until it is played."""
    built_from: Mapping[str, Path] = {}
    """Its sources outside its folder, each with the folder that its name starts from."""
