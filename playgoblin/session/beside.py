"""Chooses among things of one name by what they stand beside, as with the Buy of each row of a shop."""

import math
from collections.abc import Sequence
from pathlib import PurePosixPath

from playgoblin.protocol.messages import Match


def the_one_beside(matches: Sequence[Match], anchors: Sequence[Match]) -> Match | None:
    """Picks the match that is nearest to an anchor in the scene tree, and then on screen.

    It must be in line with the anchor, so that a row which lacks its button does not get another row's.
    """
    pairs = [(match, anchor) for match in matches for anchor in anchors if match.path != anchor.path]
    depth = max((_shared_depth(*pair) for pair in pairs), default=0)
    kin = [pair for pair in pairs if _shared_depth(*pair) == depth]
    if len(kin) == 1 and not kin[0][0].rect and kin[0][0].scroll:
        return kin[0][0]
    in_line = [(gap, match) for match, anchor in kin if (gap := _gap(match, anchor))]
    return min(in_line, key=lambda each: each[0])[1] if in_line else None


def _shared_depth(match: Match, anchor: Match) -> int:
    anchor_path = PurePosixPath(anchor.path)
    return len({*PurePosixPath(match.path).parents} & {anchor_path, *anchor_path.parents})


def _gap(match: Match, anchor: Match) -> tuple[bool, float] | None:
    """Gives whether it is in another row, and how far away. None if it shares neither row nor column."""
    if not (match.rect and anchor.rect):
        return None
    (x, y, width, height), (anchor_x, anchor_y, anchor_width, anchor_height) = match.rect, anchor.rect
    across = abs(x + width / 2 - anchor_x - anchor_width / 2)
    down = abs(y + height / 2 - anchor_y - anchor_height / 2)
    in_row, in_column = down <= max(height, anchor_height) / 2, across <= max(width, anchor_width) / 2
    return (not in_row, math.hypot(across, down)) if in_row or in_column else None
