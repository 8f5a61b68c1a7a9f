"""Lays out each scene whose text has grown since the last night, with the old words and with the new."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from playgoblin.analysis.checks.clipped_text import SURE_SHARE
from playgoblin.project.godot.sweep.sources import Sources
from playgoblin.project.swept import Outgrown
from playgoblin.protocol.events import TextOutgrown
from playgoblin.protocol.messages import Cut, GetCutTexts, Inspection, LayOut, Link, Step, TreeNode
from playgoblin.protocol.project import Texts
from playgoblin.protocol.secrets import scrub

MAX_SCENES = 100
SETTLING_FRAMES = 4
_WRITES_TEXT = r"(?:text\s*\+?=(?!=)|(?:set_text|append_text|add_text|parse_bbcode|clear)\()"


def texts_in(inspections: Mapping[str, Inspection]) -> Texts:
    texts = {
        scene: {node.path: scrub(node.text) for node in own.nodes if node.text}
        for scene, own in inspections.items()
    }
    return {scene: own for scene, own in texts.items() if own}


@dataclass(frozen=True)
class LongerTexts:
    sources: Sources
    inspections: Mapping[str, Inspection]
    before: Texts

    def outgrown(self, link: Link) -> Iterator[Outgrown]:
        """One for each container that held the old words and does not hold the new."""
        grown = ((scene, own) for scene in self.before if (own := self._grown_in(scene)))
        for scene, texts in islice(grown, MAX_SCENES):
            old = {path: self.before[scene][path] for path in texts}
            were_cut = {cut.path for cut in _cuts(link, scene, old) if cut.hidden >= SURE_SHARE}
            cuts = [cut for cut in _cuts(link, scene, texts) if cut.path not in were_cut]
            worst = {cut.group: cut for cut in sorted(cuts, key=lambda cut: cut.hidden)}
            for cut in (own for own in worst.values() if own.hidden >= SURE_SHARE):
                inside = [
                    path for path in texts if cut.group == "." or f"{path}/".startswith(f"{cut.group}/")
                ]
                if path := max(inside, key=lambda own: len(texts[own]) - len(old[own]), default=""):
                    yield texts[path], TextOutgrown(scene, path, old[path], cut.hidden, cut.by, cut.source)

    def _grown_in(self, scene: str) -> dict[str, str]:
        """Only those that a player can come to see."""
        old, inspection = self.before[scene], self.inspections.get(scene, Inspection())
        return {
            node.path: text
            for node in inspection.nodes
            if node.path in old and len(text := scrub(node.text)) > len(old[node.path])
            if not self._is_filled_in(node, inspection) and not self._stays_hidden(node, inspection)
        }

    def _is_filled_in(self, node: TreeNode, inspection: Inspection) -> bool:
        """What the editor shows there is then only filler."""
        names = "|".join(map(re.escape, self._names_of(node, inspection)))
        own_code = "\n".join(self.sources.texts.get(script, "") for script in node.scripts)
        return bool(
            re.search(rf"""\b(?:{names})["')]*\.{_WRITES_TEXT}""", self.sources.all_code)
            or re.search(rf"(?<![\w.])(?:self\.)?{_WRITES_TEXT}", own_code)
        )

    def _stays_hidden(self, node: TreeNode, inspection: Inspection) -> bool:
        """It lies in a hidden node that nothing names, and so nothing shows."""
        return any(
            own.is_hidden
            and not own.scripts
            and self.sources.code_words.keys().isdisjoint(self._names_of(own, inspection))
            for own in inspection.nodes
            if f"{node.path}/".startswith(f"{own.path}/")
        )

    def _names_of(self, node: TreeNode, inspection: Inspection) -> set[str]:
        """Its own, and those of the variables that may hold it."""
        name = posixpath.basename(node.path)
        held = rf"""(\w+)(?: *: *\w*)? *= *[^\n=]*[$%/"']{re.escape(name)}\b(?!/)"""
        exported = (
            variable
            for own in (inspection, self.inspections.get(node.scene, inspection))
            for _, variable, path in own.node_paths
            if posixpath.basename(path) == name
        )
        return {name, *re.findall(held, self.sources.all_code), *exported}


def _cuts(link: Link, scene: str, texts: dict[str, str]) -> list[Cut]:
    link.ask(LayOut(scene, texts))
    link.ask(Step(SETTLING_FRAMES, []))
    return link.ask(GetCutTexts()).cuts
