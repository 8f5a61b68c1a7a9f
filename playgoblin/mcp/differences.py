"""A report's differences from the old build, in the few words that an agent needs."""

from typing import Any

import msgspec
from mcp.server.mcpserver import Image
from mcp.types import CallToolResult

from playgoblin.analysis.findings.stored import Report, picture_of_difference
from playgoblin.mcp.replies import MAX_PICTURE_BYTES, reply
from playgoblin.protocol.differences import Difference
from playgoblin.report.differences import DifferencesTold, cause_in_words, steps_in_words

TOLD_AT_LENGTH = 3
"""So many have their steps, sequels and rules. `playgoblin_findings` gives those of any other."""


def in_brief(report: Report) -> dict[str, Any]:
    """Empty where there was no old build."""
    if (told := DifferencesTold.of(report.differences, report.compared)) is None:
        return {}
    listed = [_told(one, at_length=place < TOLD_AT_LENGTH) for place, one in enumerate(told.listed)]
    return {
        "compared": " ".join(filter(None, (told.headline, told.extent, *told.notes))),
        "differences": None if report.differences is None else listed,
    }


def in_full(difference: Difference, report: Report) -> CallToolResult:
    picture = picture_of_difference(difference, report)
    is_shown = picture and picture.stat().st_size <= MAX_PICTURE_BYTES
    tape = str(report.folder / difference.folder) if report.folder and difference.folder else None
    told = _told(difference, at_length=True) | {"scene": difference.scene, "t": difference.t, "tape": tape}
    return reply({"differences": [told]}, [Image(picture).to_image_content()] if is_shown else [])


def _told(difference: Difference, *, at_length: bool) -> dict[str, Any]:
    told: dict[str, Any] = {
        "id": difference.id,
        "sentence": difference.sentence,
        "changed": cause_in_words(difference),
        "surprise": difference.surprise,
    }
    if at_length:
        rules = msgspec.to_builtins(difference.rules)
        told |= {"steps": steps_in_words(difference), "then": difference.then, "rules": rules}
    return {key: value for key, value in told.items() if value}
