"""Reads the error that the Godot writer logs when it opens a file whose path has the wrong letter case."""

import re
from typing import NamedTuple

WHY_IT_MATTERS = "That works in the editor on Windows and macOS, but not on Linux or in an export."

_MESSAGE = re.compile(r"The path (res://.+) has the wrong letter case: the file is (res://.+)")


class WrongCase(NamedTuple):
    given: str
    real: str

    @property
    def first_wrong_part(self) -> str:
        """The path up to the first folder or name that differs. One folder may spoil many paths."""
        given, real = self.given.split("/"), self.real.split("/")
        pairs = enumerate(zip(given, real, strict=False), 1)
        return "/".join(given[: next((end for end, (one, other) in pairs if one != other), None)])


def wrong_case(message: str) -> WrongCase | None:
    found = _MESSAGE.fullmatch(message[:1000])
    return WrongCase(found[1], found[2]) if found else None
