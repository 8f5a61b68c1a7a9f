"""Finds the edits within one file, from its parts in the two builds."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import groupby, zip_longest
from typing import NamedTuple

from playgoblin.night.comparing.edits import Edit
from playgoblin.project.build_sources import Part, Passage

MAX_TEXT_LETTERS, LETTERS_BEFORE = 2000, 200
MAX_EXACTLY_ALIGNED, MAX_ALIGNED = 1000, 20_000
"""Passages of one part, from its first change to its last. Aligning takes their square at worst."""

_WORD = re.compile(
    r'"{3}.*?"{3}|"[^"\\]*(?:\\.[^"\\]*)*"|'
    r"'[^'\\\n]*(?:\\.[^'\\\n]*)*'|`[^`]*`|\w+|,(?!\s*[)\]}])|[^\s\\;,]",
    re.DOTALL,
)
_Key = tuple[int, tuple[str, ...]]


class _Stretch(NamedTuple):
    """Passages that have taken the place of others. A part that a build lacks has no passages."""

    old: Sequence[Passage]
    new: Sequence[Passage]
    function: str
    old_around: Passage | None = None
    new_around: Passage | None = None


def words_of(passage: Passage) -> tuple[str, ...]:
    """All that counts of its text."""
    if passage.is_verbatim:
        return (passage.text,)
    return tuple(map(_plain, _WORD.findall(passage.text)))


def joined(parts: Sequence[Part]) -> dict[str, Part]:
    by_key: dict[str, tuple[str, list[Passage]]] = {}
    for part in parts:
        by_key.setdefault(part.key, (part.function, []))[1].extend(part.passages)
    return {key: Part(key, passages, function) for key, (function, passages) in by_key.items()}


def edits_in(
    file: str, old: Sequence[Part], new: Sequence[Part], renamed: Callable[[str], str]
) -> list[Edit]:
    """In the order of their lines."""
    aligner = _Aligner(renamed)
    stretches = [stretch for pair in _paired(old, new, renamed) for stretch in aligner.stretches(*pair)]
    aligner.same_lines.sort()
    return sorted((aligner.edit(file, stretch) for stretch in stretches), key=lambda edit: edit.line or 0)


def _paired(
    old: Sequence[Part], new: Sequence[Part], renamed: Callable[[str], str]
) -> Iterator[tuple[Part, Part]]:
    """By their keys. Or else a function by its body, and a node that has another parent by its name."""
    old_left, new_left, absent = joined(old), joined(new), Part("", ())
    for respell in (str, renamed):
        for key in list(old_left):
            if partner := new_left.pop(respell(key), None):
                yield old_left.pop(key), partner
    old_nodes, new_nodes = ({each.node for part in parts for each in part.passages} for parts in (old, new))
    come, gone = _by_own_name(new_left, old_nodes), _by_own_name(old_left, new_nodes)
    for name in (name for name in gone if name in come):
        for before, after in zip(gone[name], come[name], strict=False):
            yield old_left.pop(before), new_left.pop(after)
    by_body = {_keys(part.passages[1:]): key for key, part in new_left.items() if part.function}
    for part in old_left.values():
        body = _keys([passage._replace(text=renamed(passage.text)) for passage in part.passages[1:]])
        yield part, new_left.pop(by_body.pop(body)) if part.function and body in by_body else absent
    yield from ((absent, part) for part in new_left.values())


def _by_own_name(parts: Mapping[str, Part], others_nodes: Container[str]) -> dict[str, list[str]]:
    """The keys of the parts of nodes that the other build lacks, by what they are without the parent."""
    keys = defaultdict(list)
    for key, part in parts.items():
        node = part.passages[0].node if part.passages else ""
        if node and node in key and node not in others_nodes:
            keys[key.replace(node, node.rpartition("/")[2], 1)].append(key)
    return keys


class _Aligner:
    def __init__(self, renamed: Callable[[str], str]) -> None:
        self._renamed = renamed
        self.same_lines: list[tuple[int, int]] = [(0, 0)]
        """The old line and the new of each passage that has stayed, and of each that was replaced."""

    def stretches(self, old_part: Part, new_part: Part) -> Iterator[_Stretch]:
        old, new, function = old_part.passages, new_part.passages, new_part.function or old_part.function
        if [(each.depth, each.text) for each in old] == [(each.depth, each.text) for each in new]:
            self.same_lines += [(before.line, after.line) for before, after in zip(old, new, strict=True)]
            return
        respelled = [passage._replace(text=self._renamed(passage.text)) for passage in old]
        for kind, first, end, new_first, new_end in _opcodes(_keys(respelled), _keys(new)):
            gone, come = old[first:end], new[new_first:new_end]
            self.same_lines += [(before.line, after.line) for before, after in zip(gone, come, strict=False)]
            if kind == "equal" or (len(gone) == len(come) and (function or gone[0].node)):
                pairs = zip(gone, come, strict=True)
                yield from (_Stretch([a], [b], function) for a, b in pairs if _keys([a]) != _keys([b]))
            elif not _is_only_wrapped(gone, come):
                old_around = _around(old, first, come[0].depth) if come else None
                new_around = _around(new, new_first, gone[0].depth) if gone else None
                yield from _by_block(_Stretch(gone, come, function, old_around, new_around))

    def edit(self, file: str, stretch: _Stretch) -> Edit:
        old_text, new_text = ("\n".join(each.text for each in side) for side in (stretch.old, stretch.new))
        line = stretch.new[0].line if stretch.new else self._where_it_was(stretch.old[0].line)
        is_only_renamed = False
        if len(stretch.old) == len(stretch.new) == 1:
            before, after = stretch.old[0], stretch.new[0]
            respelled = before._replace(text=self._renamed(old_text))
            is_only_renamed = _keys([respelled]) == _keys([after])
            old_text, new_text, lines_down = _narrowed(old_text, new_text)
            line = _line_of_another_file(before, after) or line + lines_down
        return Edit(
            file=file,
            line=line,
            old_text=old_text[:MAX_TEXT_LETTERS],
            new_text=new_text[:MAX_TEXT_LETTERS],
            function=stretch.function,
            node=(stretch.new or stretch.old)[0].node,
            old_blocks=_blocks(stretch.old or [stretch.old_around]),
            new_blocks=_blocks(stretch.new or [stretch.new_around]),
            is_only_renamed=is_only_renamed,
        )

    def _where_it_was(self, old_line: int) -> int:
        """As far below the passage before it as it was, but not below the one after it."""
        at = max(1, bisect_left(self.same_lines, (old_line, 0)))
        old_before, new_before = self.same_lines[at - 1]
        line = new_before + old_line - old_before
        after = self.same_lines[at][1] if at < len(self.same_lines) else line
        return max(1, min(line, after) if after > new_before else line)


def _line_of_another_file(before: Passage, after: Passage) -> int | None:
    """Where an id has come to stand for another file, it is that line which was edited."""
    files = {name: file for name, file, _ in before.references}
    return next((line for name, file, line in after.references if files.get(name, file) != file), None)


def _plain(word: str) -> str:
    """Either kind of quotes gives the same string."""
    is_simple = len(word) > 1 and word[0] == "'" and '"' not in word
    return f'"{word[1:-1]}"' if is_simple else word.replace("\r\n", "\n")


def _keys(passages: Sequence[Passage]) -> tuple[_Key, ...]:
    return tuple((passage.depth, words_of(passage)) for passage in passages)


def _opcodes(old: Sequence[_Key], new: Sequence[_Key]) -> Iterator[tuple[str, int, int, int, int]]:
    """As difflib gives them. What both begin and end with is not searched."""
    head = _common_length(old, new)
    tail = _common_length(old[head:][::-1], new[head:][::-1])
    old_end, new_end = len(old) - tail, len(new) - tail
    yield "equal", 0, head, 0, head
    if (longest := max(old_end, new_end) - head) > MAX_ALIGNED:
        yield "replace", head, old_end, head, new_end
    else:
        matcher = SequenceMatcher(None, old[head:old_end], new[head:new_end], longest > MAX_EXACTLY_ALIGNED)
        for kind, first, end, new_first, last in matcher.get_opcodes():
            yield kind, head + first, head + end, head + new_first, head + last
    yield "equal", old_end, len(old), new_end, len(new)


def _common_length(one: Sequence[object], other: Sequence[object]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def _is_only_wrapped(old: Sequence[Passage], new: Sequence[Passage]) -> bool:
    """In a file that goes by lines, the same words may lie on other lines."""
    if any(passage.depth or passage.is_verbatim for passage in (*old, *new)):
        return False
    old_words, new_words = (
        words_of(Passage("\n".join(each.text for each in side), 0)) for side in (old, new)
    )
    return old_words == new_words


def _around(passages: Sequence[Passage], at: int, depth: int) -> Passage | None:
    """One that runs whenever a statement of that depth would at that place: the next, or else one before."""
    if at < len(passages) and passages[at].depth == depth:
        return passages[at]
    earlier = (passages[index] for index in range(at - 1, -1, -1))
    return next((passage for passage in earlier if passage.depth <= depth), None)


def _by_block(stretch: _Stretch) -> Iterator[_Stretch]:
    """Each new block is an edit of its own, since one may run and the next not. So is each node."""

    def runs(passages: Sequence[Passage], key: Callable[[Passage], object]) -> list[list[Passage]]:
        return [list(run) for _, run in groupby(passages, key)]

    old = runs(stretch.old, lambda passage: passage.node)
    new = runs(stretch.new, lambda passage: (passage.node, passage.block))
    for number, (gone, come) in enumerate(zip_longest(old, new, fillvalue=())):
        yield stretch._replace(old=gone, new=come, old_around=None if number else stretch.old_around)


def _blocks(passages: Sequence[Passage | None]) -> frozenset[int]:
    return frozenset(passage.block for passage in passages if passage and passage.block is not None)


def _narrowed(old: str, new: str) -> tuple[str, str, int]:
    """Cuts two long texts down to their first lines and those that differ.

    Also gives the number of lines in the new one before its first change.
    """
    words = [list(_WORD.finditer(text)) for text in (old, new)]
    old_words, new_words = ([_plain(word[0]) for word in side] for side in words)
    head = _common_length(old_words, new_words)
    if head == len(old_words) == len(new_words):
        return old, new, 0
    tail = _common_length(old_words[head:][::-1], new_words[head:][::-1])
    within = _common_length(*("".join(side[head : head + 1]) for side in (old_words, new_words)))
    texts, start = [], 0
    for text, side in zip((old, new), words, strict=True):
        start = side[head].start() + within if head < len(side) else len(text)
        end = max(start, side[-tail - 1].end() if tail < len(side) else 0)
        begin = max(text.rfind("\n", 0, start) + 1, start - LETTERS_BEFORE)
        changed = text[begin:end] + text[end:].partition("\n")[0]
        first_line = text[: min(begin, LETTERS_BEFORE)].partition("\n")[0]
        texts.append(f"{first_line.rstrip()} ... {changed.strip()}" if begin else changed.rstrip())
    return texts[0], texts[1], new.count("\n", 0, start)
