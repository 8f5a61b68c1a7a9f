"""How the sources of two builds differ."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True, kw_only=True)
class Edit:
    """One stretch of changed lines, or a file with no lines that has changed."""

    file: str
    """As the engine names it."""
    line: int | None = None
    """The first that has changed in the new build, or where the removed ones were."""
    old_text: str = ""
    new_text: str = ""
    function: str = ""
    """The one that it lies in, if any."""
    node: str = ""
    """In a scene, a resource or the settings: the node or the section that it lies in."""
    old_blocks: frozenset[int] = frozenset()
    new_blocks: frozenset[int] = frozenset()
    """One of those has run if the edit has. A declaration, a scene or a picture has none."""
    is_only_renamed: bool = False
    """The old text, with the new build's names, is the new one."""

    @property
    def is_code(self) -> bool:
        return bool(self.old_blocks or self.new_blocks)

    @property
    def place(self) -> tuple[str, str]:
        """Edits in one place are one cause."""
        return self.file, self.function or self.node or str(self.line or "")


@dataclass(frozen=True)
class Edits:
    """Comments, white space and the order of declarations are no edits."""

    listed: Sequence[Edit] = ()
    renames: Mapping[str, str] = field(default_factory=dict)
    """The new name of each word or file that only the old build has, and that has taken another name."""
    are_known: bool = True
    """False where a build has no sources to read, so that anything may have changed."""

    def renamed(self, text: str) -> str:
        """Gives a text of the old build's with the names that the new one uses."""
        if not self.renames:
            return text
        return self._old_names.sub(lambda found: self.renames.get(found[0], found[0]), text)

    @cached_property
    def _old_names(self) -> re.Pattern[str]:
        return pattern_of(self.renames)


def pattern_of(names: Iterable[str]) -> re.Pattern[str]:
    """Finds each of the names, and every other word. To look a word up costs less than to try each name."""
    phrases = sorted((name for name in names if not re.fullmatch(r"\w*", name)), key=len, reverse=True)
    choices = "|".join([*map(re.escape, phrases), r"\w+"])
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)")
