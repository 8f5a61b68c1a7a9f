"""Finds the files and the names of the old build that go by others in the new."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple

from playgoblin.night.comparing.aligning import words_of
from playgoblin.night.comparing.edits import Edits, pattern_of
from playgoblin.project.build_sources import BuildSources, Part, Passage

LEAST_ALIKE = 0.5
"""The share of a file's lines, or of a name's mentions, that must have stayed through its renaming."""
BY_ORDER_ALONE = 0.75
"""What a mention counts where passages look alike, so that only their order says which is which."""
MAX_RIVALS = 20
"""A line that more files or places have says nothing about which is which."""
_GAP = "\0"


class FilePair(NamedTuple):
    old_file: str
    new_file: str
    old_parts: Sequence[Part]
    new_parts: Sequence[Part]


def moved_files(old: BuildSources, new: BuildSources) -> dict[str, str]:
    """The new name of each file that only the old build has: by its id, its content or most of its lines."""
    gone, come = sorted(old.files.keys() - new.files.keys()), sorted(new.files.keys() - old.files.keys())
    if not (gone and come):
        return {}
    traits = {file: _traits(new, file) for file in come}
    having: defaultdict[str, list[str]] = defaultdict(list)
    for file in come:
        for trait in traits[file]:
            having[trait].append(file)
    now_by_id = new.files_by_id()
    likenesses: list[tuple[float, str, str]] = [
        (math.inf, file, now_by_id[key])
        for key, file in old.files_by_id().items()
        if file not in new.files and now_by_id.get(key) in traits
    ]
    for file in gone:
        own, path = _traits(old, file), PurePosixPath(file)
        rivals = {other for trait in own if len(having[trait]) <= MAX_RIVALS for other in having[trait]}
        for other in (other for other in rivals if other.endswith(path.suffix)):
            likeness = 2 * len(own & traits[other]) / (len(own) + len(traits[other]))
            has_its_name = PurePosixPath(other).name == path.name
            if old.is_same(file, new, other):
                likenesses.append((2 + has_its_name, file, other))
            elif file in old.texts and likeness >= LEAST_ALIKE:
                likenesses.append((likeness + has_its_name, file, other))
    return _one_to_one(likenesses)


def renamed_names(
    old: BuildSources, new: BuildSources, pairs: Sequence[FilePair], moved: Mapping[str, str]
) -> dict[str, str]:
    """Pairs the names that only one build declares, where they stand in otherwise equal passages."""
    were = {name for pair in pairs for name in old.declared_in(pair.old_file)}
    are = {name for pair in pairs for name in new.declared_in(pair.new_file)}
    gone, come = were - are, are - were
    if not (gone and come):
        return {}
    votes: defaultdict[tuple[str, str], float] = defaultdict(float)
    mentions: Counter[str] = Counter()
    old_mask, new_mask = _Mask(gone, mentions), _Mask(come, mentions)
    with_new_files = Edits(renames=moved).renamed
    for pair in pairs:
        before = old_mask.places((key, with_new_files(text)) for key, text in _texts(pair.old_parts))
        after = new_mask.places(_texts(pair.new_parts))
        for shape in before.keys() & after.keys():
            for old_names, new_names in zip(before[shape], after[shape], strict=False):
                for names in set(zip(old_names, new_names, strict=True)):
                    votes[names] += 1 if len(before[shape]) == 1 else BY_ORDER_ALONE
    renames = _one_to_one(
        (count, before, after)
        for (before, after), count in votes.items()
        if count > LEAST_ALIKE * max(mentions[before], mentions[after])
    )
    still, already = _declared(new, renames.keys()), _declared(old, set(renames.values()))
    return {
        before: after for before, after in renames.items() if before not in still and after not in already
    }


class _Mask:
    """Takes certain names out of passages, and counts them."""

    def __init__(self, names: Collection[str], mentions: Counter[str]) -> None:
        self._names, self._mentions = names, mentions
        self._pattern = pattern_of(names)

    def places(self, texts: Iterable[tuple[str, str]]) -> dict[tuple[str, ...], list[list[str]]]:
        """The names in each passage that has any, by what is left of it."""
        places = defaultdict(list)
        for key, text in texts:
            whole = f"{key}\n{text}"
            if names := [name for name in self._pattern.findall(whole) if name in self._names]:
                masked = self._pattern.sub(lambda found: _GAP if found[0] in self._names else found[0], whole)
                places[(str(len(names)), *words_of(Passage(masked, 0)))].append(names)
                self._mentions.update(set(names))
        return places


def _texts(parts: Sequence[Part]) -> Iterator[tuple[str, str]]:
    return ((part.key, passage.text) for part in parts for passage in part.passages)


def _traits(sources: BuildSources, file: str) -> set[str]:
    """The lines of a text, or else what other files with its content would have too."""
    if (text := sources.texts.get(file)) is not None:
        return set(map(str.strip, text.split("\n")))
    path = sources.files[file]
    return {f"{path.stat().st_size}", f"{path.stat().st_size} {path.name}"}


def _declared(sources: BuildSources, names: Collection[str]) -> set[str]:
    """Those of the names that any file declares. Only files that spell one out are parsed."""
    declared_in = cache(sources.declared_in)
    return {
        name
        for name in names
        if any(name in text and name in declared_in(file) for file, text in sources.texts.items())
    }


def _one_to_one(candidates: Iterable[tuple[float, str, str]]) -> dict[str, str]:
    """The likeliest pairs first."""
    pairs: dict[str, str] = {}
    taken: set[str] = set()
    for _, old, new in sorted(candidates, key=lambda each: (-each[0], each[1:])):
        if old not in pairs and new not in taken:
            pairs[old] = new
            taken.add(new)
    return pairs
