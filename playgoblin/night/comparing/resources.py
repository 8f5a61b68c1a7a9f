"""Finds what differs between two descriptions of a resource, such as `BoxMesh(size=[1, 2, 1])`."""

import json
import re
from contextlib import suppress
from typing import NamedTuple

from playgoblin.night.comparing.spelling import FILE
from playgoblin.protocol.messages import Fact

DEFAULT = "its default"
"""Stands for a property that one description leaves out."""

_DESCRIPTION = re.compile(r"[A-Z]\w*\(.*\)", re.DOTALL)
_PART = re.compile(r"(?:([\w/]+)=)?(?:([A-Z]\w*)\(|(\[[^\[\]]*\]|[^,()\s][^,()]*))")
_DIGEST = re.compile(r"(?:.*\s)?[0-9a-f]{8}")
_SUMMED_UP = re.compile(r"(\d+ \w+.*), [0-9a-f]{8}")


class Detail(NamedTuple):
    name: str
    """The property, if it has a name."""
    old: Fact
    new: Fact


def is_described(fact: Fact) -> bool:
    """Whether it is too long or too cryptic to be quoted."""
    return isinstance(fact, str) and bool(_DESCRIPTION.fullmatch(fact) or _DIGEST.fullmatch(fact))


def summary_of(fact: Fact) -> str:
    """Gives the words before a long list's digest, such as "40 tiles", or none for any other fact."""
    found = _SUMMED_UP.fullmatch(fact) if isinstance(fact, str) else None
    return found[1] if found else ""


def differing_detail(old: Fact, new: Fact) -> Detail | None:
    """Gives the first part that differs and that a person can read."""
    old_parts, new_parts = _parts(str(old or "")), _parts(str(new or ""))
    if not (old and new):
        return Detail("", *(next(iter(parts.values()), "") for parts in (old_parts, new_parts)))
    for key in old_parts | new_parts:
        was, now = old_parts.get(key, DEFAULT), new_parts.get(key, DEFAULT)
        if was != now and not (_DIGEST.fullmatch(was) or _DIGEST.fullmatch(now)):
            return Detail(key[0], _fact(was), _fact(now))
    return None


def files_in(description: str) -> list[str]:
    return FILE.findall(description)


def _parts(description: str) -> dict[tuple[str, int], str]:
    """By each part's name, and by how many of that name came before it. A class is spelled as an object."""
    parts: dict[tuple[str, int], str] = {}
    for name, kind, value in _PART.findall(description):
        parts[name, sum(key[0] == name for key in parts)] = f"<{kind}>" if kind else value.strip()
    return parts


def _fact(text: str) -> Fact:
    with suppress(ValueError, TypeError, RecursionError):
        value = json.loads(text)
        if isinstance(value, list):
            return tuple(map(float, value))
        if isinstance(value, int | float):
            return value
    return text
