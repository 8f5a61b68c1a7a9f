"""What a game's code and its settings say about a variable."""

from functools import lru_cache

from playgoblin.config import Config
from playgoblin.protocol.code import ANY_NAME, Code, Handling, OutlinedFunction, key_of_handling
from playgoblin.protocol.run import Run
from playgoblin.variables.names import FACTS, is_within, keys_of


def is_meant(config: Config, name: str) -> bool:
    return any(is_within(name, meant) for meant in config.laws.meant)


def if_meant(name: str) -> str:
    return f"If that is meant, add '{name}' to `meant` under [laws]."


def is_handled(run: Run, handling: Handling, path: str) -> bool:
    """Goes by the variable's last word. What is saved or spent takes all within it along."""
    return run.code is not None and not _keys(run.code).isdisjoint(_wanted(handling, path))


def functions_that(run: Run, handling: Handling, path: str) -> list[OutlinedFunction]:
    wanted = _wanted(handling, path)
    return [one for one in (run.code.functions if run.code else ()) if not wanted.isdisjoint(one.handlings)]


def _wanted(handling: Handling, path: str) -> set[str]:
    words = [key for key in keys_of(path) if isinstance(key, str) and key not in FACTS]
    names = [*words, ANY_NAME] if handling in ("saved", "spent") else words[-1:]
    return {key_of_handling(handling, name) for name in names}


@lru_cache(1)
def _keys(code: Code) -> frozenset[str]:
    return frozenset(key for function in code.functions for key in function.handlings)
