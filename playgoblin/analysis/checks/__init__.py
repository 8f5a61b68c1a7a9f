"""One check a file. A module here that defines CHECK is run; nothing else needs to name it."""

import pkgutil
from functools import cache
from importlib import import_module

from playgoblin.analysis.checks._custom import from_entry_points, from_file
from playgoblin.analysis.checks.base import Check
from playgoblin.config import Config
from playgoblin.errors import GoblinError


def all_checks(config: Config) -> tuple[Check, ...]:
    """Returns the built-in checks, then those of installed packages, then those of the settings' files."""
    checks = (*built_in_checks(), *from_entry_points(), *map(from_file, config.checks.files))
    ids = [check.id for check in checks]
    if twice := next((name for name in ids if ids.count(name) > 1), None):
        raise GoblinError(f"two checks have the id {twice!r}")
    return checks


@cache
def built_in_checks() -> tuple[Check, ...]:
    modules = (import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__))
    return tuple(module.CHECK for module in modules if hasattr(module, "CHECK"))
