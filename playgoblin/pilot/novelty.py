"""Counts what the game shows for the first time. The scheduler pays skills by it."""

import hashlib
from collections.abc import Iterable, Sequence

from playgoblin.analysis.derived.features import Feature, FeatureKind, text_features
from playgoblin.pilot.memory import Memory
from playgoblin.protocol.events import ScreenRead
from playgoblin.session.session import Session

KNOWN_WORTH = 0.4
"""Of a feature that is new to this run, though not tonight. It may lie on the way to one that is."""
WORTH: dict[FeatureKind, float] = {"number": 0.3, "text": 0.6}
"""Against 1 for any other kind, since these also come by themselves."""
LAYOUT_DIGITS = 12
MAX_TEXT_LENGTH, TEXTS_AN_EVENT = 4000, 40
"""Together they keep an event within the longest line that a reader takes."""


class Novelty:
    def __init__(self, game: Session, memory: Memory) -> None:
        self.features: set[Feature] = set()
        self.total = 0.0
        self.besides_ground = 0.0
        self._game = game
        self._memory = memory
        self._last_signature = ""
        self._last_texts: frozenset[str] = frozenset()

    def note(self, features: Iterable[Feature]) -> bool:
        """Returns whether any was new to this run."""
        count = len(self.features)
        for feature in features:
            if feature in self.features:
                continue
            self.features.add(feature)
            worth = WORTH.get(feature.kind, 1)
            if feature in self._memory.features:
                worth *= KNOWN_WORTH
            self.total += worth
            if feature.kind != "tile":
                self.besides_ground += worth
        return len(self.features) > count

    def note_blocks(self) -> None:
        """Notes the code that the last step ran. A page's script has no outline until a run has loaded it."""
        for block in self._game.state.blocks:
            self.note([self._memory.blocks.get(block) or Feature("code", "", statement=str(block))])

    def note_screen(self, signature: str, texts: Sequence[str]) -> None:
        """Notes what is on screen, and logs what is new, so that later runs know it as this one does."""
        changed = [text for text in texts if text not in self._last_texts]
        if signature == self._last_signature and not changed:
            return
        self._last_signature, self._last_texts = signature, frozenset(texts)
        layout = hashlib.sha256(signature.encode(errors="replace")).hexdigest()[:LAYOUT_DIGITS]
        self.note([Feature("scene", self._game.state.scene)])
        is_new = self.note([Feature("layout", layout)])
        news = [text[:MAX_TEXT_LENGTH] for text in changed if self.note(text_features(text))]
        if is_new or news:
            for first in range(0, max(1, len(news)), TEXTS_AN_EVENT):
                self._game.log(ScreenRead(news[first : first + TEXTS_AN_EVENT]), layout)
