"""Compares the words for a thing with its text or its path, alike for a rule's trigger and a test's step."""

import re

MARKUP = r"\[/?[a-z_]+(?:[= ][^\]]*)?\]"


def squeezed(text: str) -> str:
    """Returns the text without what a person would not mind: case, white space, underscores and BBCode."""
    return re.sub(rf"{MARKUP}|[\s_]", "", text).casefold() or text.strip().casefold()


def is_end_of_path(wanted: str, path: str) -> bool:
    return f"/{squeezed(path)}".endswith("/" + squeezed(wanted).lstrip("/"))
