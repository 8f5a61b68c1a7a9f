"""The hidden line by which an issue is known again. It holds no game text."""

import re
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from playgoblin.analysis.derived.errors import normalise
from playgoblin.analysis.findings.identity import Identity, digest
from playgoblin.analysis.findings.model import Finding
from playgoblin.protocol.events import Position

END = "<!-- /playgoblin -->"

_MARKER = re.compile(r"^<!-- playgoblin (\{.*\}) -->[ \t\r]*$", re.MULTILINE)
_ORIGINAL = re.compile(r"^<!-- playgoblin-fingerprint:([0-9a-f]{12}) -->[ \t\r]*$", re.MULTILINE)


class Marker(Struct, frozen=True, kw_only=True):
    version: int = 1
    id: str
    type: str
    fingerprint: str
    variant: str
    scene: str
    position: Position | None
    radius_m: Annotated[float, Meta(ge=0, le=1e6)] = 0
    statement: str = ""
    """A hash of its message and statement, by which it is known after a move."""
    key: str = ""
    """A hash of the name that keeps this game's issues from another's."""
    shown: str = ""
    """A hash of what the issue says, less all that differs from night to night."""
    played: int = 0
    """When the runs behind it were played, so that an older report changes nothing."""
    night: str = ""
    """The report that filed it, for the cap."""
    fixed: bool = False
    turns: int = 0
    """How often it was closed or reopened, which numbers the comments."""

    @property
    def mark(self) -> Identity:
        return Identity(self.type, self.fingerprint, self.variant, self.scene, self.position, self.radius_m)

    @property
    def line(self) -> str:
        return f"<!-- playgoblin {msgspec.json.encode(self).decode()} -->"


def hashed_mark(finding: Finding) -> Identity:
    kind, fingerprint, variant = (
        re.sub(r"\W", "_", text[:40]) for text in (finding.type, finding.fingerprint, finding.variant)
    )
    return Identity(
        kind, fingerprint, variant, digest(finding.scene), finding.position, min(finding.radius_m, 1e6)
    )


def statement_mark(finding: Finding) -> str:
    """Hashes the failing statement.

    Empty if another function has the same statement, since that may come to fail in the same way.
    """
    site = finding.site
    return (
        digest(f"{normalise(finding.title)}|{site.statement}")
        if site and site.statement and not site.twins
        else ""
    )


def read_marker(body: str) -> Marker | None:
    found = _MARKER.search(body)
    try:
        return msgspec.json.decode(found[1], type=Marker) if found else None
    except (msgspec.DecodeError, RecursionError):
        return None


def original_fingerprint(body: str) -> str:
    """Reads the original PlayGoblin's marker: the last one, since it let game text in before it."""
    return str(["", *_ORIGINAL.findall(body)][-1])


def with_section(body: str, marker: Marker, section: str | None) -> str:
    """Puts our section into an issue's body.

    What people wrote above or below is kept. With no section, only the marker changes.
    """
    marked_section = f"{marker.line}\n{section}\n{END}"
    found = _MARKER.search(body)
    if found is None:
        return f"{body}\n\n{marker.line if section is None else marked_section}".lstrip()
    before, after = body[: found.start()], body[found.end() :]
    if section is None:
        return before + marker.line + after
    return before + marked_section + (after.partition(END)[2] if END in after else after)
