"""One check a file. A module here that defines CHECK is run; nothing else needs to name it."""

import pkgutil
from functools import cache
from importlib import import_module

from playgoblin.checks.base import Check


@cache
def all_checks() -> tuple[Check, ...]:
    modules = (import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__))
    return tuple(module.CHECK for module in modules if hasattr(module, "CHECK"))
