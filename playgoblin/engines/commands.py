"""Commands that the user gives as one string. No shell reads them."""

import os
import re
import shlex

from playgoblin.engines.programs import find_program
from playgoblin.errors import GoblinError

_WINDOWS_PART = re.compile(r'''"([^"]*)"|(?<![^\s="])'(.*?)'(?![^\s"])|([^\s"])|(?P<space>\s+)|"''', re.S)
"""Single quotes count only around a whole word or value, since an apostrophe is plain text on Windows."""


def split_command(command: str, *, windows: bool = os.name == "nt") -> list[str]:
    try:
        words = _split_for_windows(command) if windows else shlex.split(command)
    except ValueError as error:
        raise GoblinError(f"cannot read the command {command!r}: {error}") from None
    if not words:
        raise GoblinError("the command is empty")
    # Windows itself finds only .exe files, and many tools are .cmd files.
    return [find_program(words[0], windows=True) or words[0], *words[1:]] if windows else words


def _split_for_windows(command: str) -> list[str]:
    """A backslash parts a path there, and escapes nothing."""
    words = [""] if command.strip() else []
    for part in _WINDOWS_PART.finditer(command.strip()):
        if part.lastindex is None:
            raise ValueError("No closing quotation")
        if part["space"]:
            words.append("")
        else:
            words[-1] += part[part.lastindex]
    return words
