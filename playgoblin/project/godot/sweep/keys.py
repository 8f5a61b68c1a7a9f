"""The dictionary keys that scripts name, and those that only one side of the project knows."""

import re
from collections import Counter
from collections.abc import Mapping

from playgoblin.project.godot.sweep.scripts import Access, Script
from playgoblin.project.godot.sweep.sources import Sources
from playgoblin.project.swept import Broken
from playgoblin.protocol.events import BrokenReference, ReferenceKind
from playgoblin.protocol.project import Keys

_KINDS: dict[Access, ReferenceKind] = {"writes": "key_written", "asks": "key_read", "requires": "key_read"}


def keys_by_function(scripts: Mapping[str, Script]) -> dict[str, list[str]]:
    """In the order of their lines, under script:function."""
    keys: dict[str, list[str]] = {}
    for file, script in scripts.items():
        for use, _ in script.key_uses():
            keys.setdefault(f"{file}:{use.function}", []).append(use.name)
    return keys


def lone_keys(sources: Sources, scripts: Mapping[str, Script]) -> tuple[Keys, list[Broken]]:
    """With each use of a key that is only read, or only written. Most are sound: the engine's, say."""
    uses = [(file, *own) for file, script in scripts.items() for own in script.key_uses()]
    counts = Counter((use.name, access == "writes") for _, use, access in uses)
    words = Counter(word for text in sources.texts.values() for word in re.findall(r"\w+", text))
    lone = [
        (file, use, access)
        for file, use, access in uses
        if counts[use.name, access == "writes"] >= words[use.name]
    ]
    names = {use.name for _, use, _ in lone}
    optional = {use.name for _, use, access in lone if access != "requires"}
    return Keys(keys_by_function(scripts), sorted(names), sorted(names - optional)), [
        (use.name, BrokenReference(_KINDS[access], file, use.line, "", sources.doubt(file, use.function)))
        for file, use, access in lone
    ]
