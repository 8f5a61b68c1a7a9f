"""The form of every reply: a block of JSON, and perhaps pictures."""

import json
from collections.abc import Sequence
from typing import Any

from mcp.types import CallToolResult, ContentBlock, TextContent

MAX_PICTURE_BYTES = 1 << 20


def reply(result: dict[str, Any], more: Sequence[ContentBlock] = ()) -> CallToolResult:
    """Given structured content, some clients show the model nothing else. A reply with pictures has none."""
    text = TextContent(type="text", text=json.dumps(result, ensure_ascii=False))
    return CallToolResult(content=[text, *more], structured_content=None if more else result)
