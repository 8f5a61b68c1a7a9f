"""PlayGoblin's whole public Python API. Everything else in the package may change."""

from importlib import import_module
from typing import TYPE_CHECKING

from playgoblin.errors import GoblinError, StepError
from playgoblin.version import __version__

if TYPE_CHECKING:
    from playgoblin.analysis.checks.base import Check, Sighting
    from playgoblin.analysis.findings.analysis import Analysis, analyze
    from playgoblin.analysis.findings.model import Finding
    from playgoblin.config import load_config
    from playgoblin.driving.effect import Effect
    from playgoblin.driving.game import Game
    from playgoblin.driving.launching import launch
    from playgoblin.perf.captures.sources import read_run
    from playgoblin.protocol.run import Run
    from playgoblin.protocol.writer import RunWriter
    from playgoblin.session.looking import Look

__all__ = [
    "Analysis",
    "Check",
    "Effect",
    "Finding",
    "Game",
    "GoblinError",
    "Look",
    "Run",
    "RunWriter",
    "Sighting",
    "StepError",
    "__version__",
    "analyze",
    "launch",
    "load_config",
    "read_run",
]

_HOMES = {
    "Analysis": "analysis.findings.analysis",
    "analyze": "analysis.findings.analysis",
    "Check": "analysis.checks.base",
    "Sighting": "analysis.checks.base",
    "load_config": "config",
    "Effect": "driving.effect",
    "Game": "driving.game",
    "launch": "driving.launching",
    "Look": "session.looking",
    "Finding": "analysis.findings.model",
    "read_run": "perf.captures.sources",
    "Run": "protocol.run",
    "RunWriter": "protocol.writer",
}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `goblin --help` does not wait for numpy.
    if name not in _HOMES:
        raise AttributeError(f"module 'playgoblin' has no attribute {name!r}")
    return getattr(import_module(f"playgoblin.{_HOMES[name]}"), name)
