"""Lays out each scene whose text has grown since the last night, with the old words and with the new."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from playgoblin.analysis.checks.clipped_text import SURE_SHARE
from playgoblin.project.godot.sweep.texts import SavedTexts
from playgoblin.project.swept import Outgrown
from playgoblin.protocol.events import TextOutgrown
from playgoblin.protocol.messages import Cut, GetCutTexts, Inspection, LayOut, Link, Step
from playgoblin.protocol.project import Texts
from playgoblin.protocol.secrets import scrub

MAX_SCENES = 100
SETTLING_FRAMES = 4


def texts_in(inspections: Mapping[str, Inspection]) -> Texts:
    texts = {
        scene: {node.path: scrub(node.text) for node in inspection.nodes if node.text}
        for scene, inspection in inspections.items()
    }
    return {scene: by_node for scene, by_node in texts.items() if by_node}


@dataclass(frozen=True)
class LongerTexts:
    saved: SavedTexts
    inspections: Mapping[str, Inspection]
    before: Texts

    def outgrown(self, link: Link) -> Iterator[Outgrown]:
        """One for each container that held the old words and does not hold the new."""
        grown = ((scene, texts) for scene in self.before if (texts := self._grown_in(scene)))
        for scene, texts in islice(grown, MAX_SCENES):
            old = {path: self.before[scene][path] for path in texts}
            were_cut = {cut.path for cut in _cuts(link, scene, old) if cut.hidden >= SURE_SHARE}
            cuts = [cut for cut in _cuts(link, scene, texts) if cut.path not in were_cut]
            worst = {cut.group: cut for cut in sorted(cuts, key=lambda cut: cut.hidden)}
            for cut in (cut for cut in worst.values() if cut.hidden >= SURE_SHARE):
                inside = [
                    path for path in texts if cut.group == "." or f"{path}/".startswith(f"{cut.group}/")
                ]
                if path := max(inside, key=lambda at: len(texts[at]) - len(old[at]), default=""):
                    yield texts[path], TextOutgrown(scene, path, old[path], cut.hidden, cut.by, cut.source)

    def _grown_in(self, scene: str) -> dict[str, str]:
        """Only those that a player can come to see."""
        old, inspection = self.before[scene], self.inspections.get(scene, Inspection())
        return {
            node.path: text
            for node in inspection.nodes
            if node.path in old and len(text := scrub(node.text)) > len(old[node.path])
            if self.saved.is_shown(node, inspection)
        }


def _cuts(link: Link, scene: str, texts: dict[str, str]) -> list[Cut]:
    link.ask(LayOut(scene, texts))
    link.ask(Step(SETTLING_FRAMES, []))
    return link.ask(GetCutTexts()).cuts
