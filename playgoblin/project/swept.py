"""What a sweep of a project's files comes to, whatever its engine."""

from typing import NamedTuple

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
