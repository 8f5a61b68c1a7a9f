"""What the launcher needs of a game, whatever its engine."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Literal

from playgoblin.config import Config, WebSettings
from playgoblin.engines.box.home import throwaway_home
from playgoblin.engines.display import Display, best_display, has_screen
from playgoblin.project.meaning import Meanings
from playgoblin.protocol.code import Code
from playgoblin.protocol.run import TAPE_FPS
from playgoblin.protocol.start import Level
from playgoblin.protocol.watched import Watched
from playgoblin.variables.triggers import TriggerWords

FLAG = "--playgoblin"


NetworkAccess = Literal["open", "isolated", "cut"]
"""The game may go out; the system keeps it in; or its writer must cut the calls."""


@dataclass(frozen=True, kw_only=True)
class Launch:
    display: Display
    flags: Mapping[str, object]
    """For the writer."""
    home: Path
    """Stands in for the user's folders, and is thrown away."""
    args: Sequence[str] = ()
    scene: str = ""
    save: Path | None = None
    sound: bool = False
    network: NetworkAccess = "cut"
    web: WebSettings = field(default_factory=WebSettings)

    @property
    def is_timed(self) -> bool:
        return self.flags.get("purpose") == "timing"


@dataclass(frozen=True, kw_only=True)
class Playable:
    """Any program that takes the writer's flags. An engine's subclass adds that engine's own."""

    FETCHES_THROUGH_ITS_WRITER: ClassVar[bool] = False
    """Its writer makes every request for it, through the user's own proxy, and so keeps it in by itself."""

    engine: str
    program: str
    name: str
    source: Path
    """The folder that holds its playgoblin.toml."""
    scratch: Path
    """For passing files, while the game is open."""
    version: str = ""
    commit: str = ""
    can_be_isolated: bool = False
    """Whether the system can keep it off the network."""
    reaches_only_the_network: bool = False
    """Whether, off the network, nothing that it buys or deletes is real. A build may still reach Steam."""
    ways_out: Sequence[str] = ()
    """What in it only the system can keep off the network, and its writer cannot."""
    code: Code | None = None
    """The outline of its scripts, where they are marked."""
    levels: Sequence[Level] = ()

    @contextmanager
    def readied(self, launch: Launch) -> Iterator["Playable"]:
        """The game for one launch, as if it had never been played. The launch ends within the block."""
        yield self

    def command(self, launch: Launch) -> list[str]:
        return [self.program, *self.writer_flags(launch), *launch.args]

    def writer_flags(self, launch: Launch) -> list[str]:
        options = {"fps": TAPE_FPS, "commit": self.commit, "own-saves": "true", "network": launch.network}
        options |= launch.flags
        return [FLAG, *(f"{FLAG}-{name}={value}" for name, value in options.items())]

    def environment(self, home: Path) -> dict[str, str]:
        return throwaway_home(home)

    def places(self) -> dict[str, str]:
        """Folders of the box that may show in its messages, and what to write instead."""
        return {}

    def saved_files(self, home: Path) -> dict[str, Path]:
        """What the launch with that home has saved, if that is known, by the paths that a save gives it."""
        return {}

    def best_display(self) -> Display:
        return best_display()

    def timing_display(self) -> Display:
        """A real screen, if there is one, since it has the GPU that players have."""
        return "real" if has_screen() else self.best_display()

    def meanings(self) -> Meanings | None:
        """What each statement of `code` does. None where it has no outline."""
        return None

    def watched(self, config: Config) -> Watched | None:
        """What the rules need of its writer. None where no rule is on variables."""
        if not (rules := config.variable_rules):
            return None
        triggers = [trigger for rule in rules if (trigger := rule.trigger)]
        return Watched(
            names=list(dict.fromkeys(str(name) for rule in rules for name in rule.names)),
            actions={str(trigger): trigger.subject for trigger in triggers if trigger.verb == "press"},
            blocks={str(trigger): self.blocks_of(trigger) for trigger in triggers if trigger.verb == "call"},
        )

    def blocks_of(self, call: TriggerWords) -> list[int]:
        """The first block of each function that it names. With none, the writer must go by the words."""
        return []

    def captures_mouse(self) -> bool:
        """Whether it may. That cannot be read from a build."""
        return True
