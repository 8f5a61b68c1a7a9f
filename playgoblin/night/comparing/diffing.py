"""Finds the edits between the sources of two builds."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace

from playgoblin.night.comparing.aligning import MAX_TEXT_LETTERS, edits_in
from playgoblin.night.comparing.builds import OpenBuild
from playgoblin.night.comparing.edits import Edit, Edits
from playgoblin.night.comparing.renaming import FilePair, moved_files, renamed_names
from playgoblin.project.build_sources import BuildSources, Part

MAX_EDITS = 1000
"""Each is weighed at every mismatch. Beyond so many, those of one place become one, then a file's data."""


def edits_between(old: OpenBuild, new: OpenBuild) -> Edits:
    old_sources, new_sources = old.target.sources(old.game), new.target.sources(new.game)
    if old_sources is None or new_sources is None or type(old_sources) is not type(new_sources):
        return Edits(are_known=False)
    return edits_of_sources(old_sources, new_sources)


def edits_of_sources(old: BuildSources, new: BuildSources) -> Edits:
    moved = moved_files(old, new)
    counterparts = {file: moved.get(file, file) for file in old.files if file in moved or file in new.files}
    edits, pairs = [], []
    for before, after in counterparts.items():
        is_same, is_imported_alike = (
            old.is_same(before, new, after),
            old.has_same_settings(before, new, after),
        )
        if (is_same and is_imported_alike) or not (new.is_used(after) or old.is_used(before)):
            continue
        old_parts, new_parts = (None, None) if is_same else (old.parts(before), new.parts(after))
        if old_parts is None or new_parts is None or not is_imported_alike:
            edits.append(Edit(file=after))
        else:
            pairs.append(FilePair(before, after, old_parts, new_parts))
    renames = Edits(renames=moved | renamed_names(old, new, pairs, moved))
    for pair in pairs:
        edits += edits_in(pair.new_file, pair.old_parts, pair.new_parts, renames.renamed)
    for file in filter(old.is_used, sorted(old.files.keys() - counterparts.keys())):
        edits += _of_whole_file(file, old.parts(file) or (), ())
    for file in filter(new.is_used, sorted(new.files.keys() - counterparts.values())):
        edits += _of_whole_file(file, (), new.parts(file) or ())
    return replace(renames, listed=_bounded(sorted(edits, key=lambda edit: edit.file)))


def _of_whole_file(file: str, old: Sequence[Part], new: Sequence[Part]) -> Iterator[Edit]:
    """For one that only one build has: its functions, and one edit for all the rest."""
    functions = ([part for part in parts if part.function] for parts in (old, new))
    edits = edits_in(file, next(functions), next(functions), str)
    yield Edit(file=file)
    yield from edits if new else (replace(edit, line=None) for edit in edits)


def _bounded(edits: list[Edit]) -> list[Edit]:
    coarser: tuple[Callable[[Edit], Hashable], ...] = (
        lambda edit: (edit.place, edit.is_code),
        lambda edit: edit.place if edit.is_code else edit.file,
    )
    for key in coarser:
        if len(edits) > MAX_EDITS:
            groups = defaultdict(list)
            for edit in edits:
                groups[key(edit)].append(edit)
            edits = [_merged(group) for group in groups.values()]
    return edits


def _merged(edits: Sequence[Edit]) -> Edit:
    first = next((edit for edit in edits if not edit.is_only_renamed), edits[0])
    return replace(
        first,
        old_text="\n".join(edit.old_text for edit in edits)[:MAX_TEXT_LETTERS],
        new_text="\n".join(edit.new_text for edit in edits)[:MAX_TEXT_LETTERS],
        old_blocks=frozenset(block for edit in edits for block in edit.old_blocks),
        new_blocks=frozenset(block for edit in edits for block in edit.new_blocks),
    )
