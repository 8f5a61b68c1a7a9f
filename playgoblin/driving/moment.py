"""All that can be seen of a game at one frame, as facts that can be compared."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from playgoblin.protocol.messages import Find
from playgoblin.session.looking import button_labels, player_place, quoted
from playgoblin.session.session import Session
from playgoblin.variables.names import SCREEN

STILL_DIGITS = 2
"""Of metres. A body that sways less stands still."""

FactKind = Literal["holder", "variable", "text", "button", "other"]


class Fact(NamedTuple):
    """Names one thing about a game that may change."""

    kind: FactKind
    name: str


@dataclass(frozen=True)
class Moment:
    """All that can be seen of a game at one frame."""

    t: float
    scene: str
    loads: int
    facts: Mapping[Fact, object]

    @classmethod
    def of(cls, game: Session) -> "Moment":
        state, screen, player = game.state, game.screen(with_look=True), player_place(game)
        values = game.values()
        facts: dict[Fact, object] = {Fact("variable", name): value for name, value in values.items()}
        facts |= {Fact("holder", holder): True for holder in values.held if holder != SCREEN}
        labels = button_labels(game, screen)
        shown: dict[FactKind, Sequence[str]] = {"text": screen.texts + screen.painted, "button": labels}
        for kind, texts in shown.items():
            by_wording = defaultdict(list)
            for text in filter(None, texts):
                by_wording[re.sub(r"\d+", "0", text)].append(text)
            facts |= {Fact(kind, wording): same for wording, same in by_wording.items()}
        typed = game.ask(Find("")).field
        others = {
            "the game paused" if state.paused else "the game went on": True,
            "the focus moved": state.focus,
            TURNED: state.camera and round(state.camera.heading, STILL_DIGITS),
            MOVED: player and [round(part, STILL_DIGITS) for part in player.pos],
            f"the field holds {quoted(typed.text) if typed else ''}": typed and typed.path,
            PICTURE.name: screen.look,
        }
        facts |= {Fact("other", words): value for words, value in others.items() if value is not None}
        return cls(state.t, state.scene, state.loads, facts)

    def changed_since(self, before: "Moment") -> list[Fact]:
        changed = [fact for fact, value in self.facts.items() if before.facts.get(fact, _ABSENT) != value]
        return changed + [fact for fact in before.facts if fact not in self.facts]


PICTURE = Fact("other", "the picture changed")
MOVED, TURNED = "the player moved", "the view turned"
_ABSENT = object()
