"""Whether the game answered input and was played. A night that shows neither proves nothing."""

import re
from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from playgoblin.analysis.derived.space import Axes, all_to_map
from playgoblin.analysis.derived.words import one_line, short_name
from playgoblin.protocol.events import (
    Click,
    CodeReached,
    Event,
    Input,
    InputTrial,
    Learned,
    ProcessExit,
    SceneChange,
    SetupError,
    Text,
)
from playgoblin.protocol.files import PICTURES
from playgoblin.protocol.run import Run

MOVED_M = 1.0
AT_ONCE_S = 10.0
"""A game that ends by itself this soon, in every run, has not been played."""
SLOW_LOAD_S = 5.0
LEAST_CODE_SHARE = 0.1
"""With no player, less than this is a title screen."""
MENUS_CODE_SHARE = 0.5
"""A title and its options can be up to this much of a small game."""
LOADING = re.compile(r"\b(loading|please wait|connecting)", re.IGNORECASE)
_START = re.compile(
    r"\W*((start|play|begin|new)( (the |a )?(new )?game)?|jugar|jouer|spielen|jogar|играть)\W*", re.IGNORECASE
)
_ENDINGS = {"quit": "quit by itself", "crash": "crashed", "hang": "froze", "failed_start": "did not start"}


class Unplayed(Struct, frozen=True):
    cause: str
    run: str = ""
    picture: str = ""
    """The last one that was taken, by its path inside that run's folder."""


def had_effect(click: Click) -> bool:
    """Whether a click changed more than the sound, which most buttons make whatever they do."""
    return any(change.partition(" ")[0] != "sound" for change in click.changes)


def shows_an_answer(run: Run) -> bool:
    return (
        _steered(run)
        or any(had_effect(click.data) for click in run.of(Click))
        or any(trial.data.answered for trial in run.of(InputTrial))
    )


class SignsOfPlay:
    """Gathers the signs that the game was played. One run that got into play speaks for all."""

    def __init__(self) -> None:
        self._is_played = self._has_answered = self._has_started = self._has_lasted = False
        self._seconds = 0.0
        self._scenes: set[str] = set()
        self._endings: Counter[str] = Counter()
        self._obstacles: set[str] = set()
        self._loading: set[str] = set()
        self._failures: set[str] = set()
        self._blocks: dict[str, set[int]] = {}
        self._code_share: float | None = None
        self._misses_input_code = True
        self._last_picture = ("", "")

    def add(self, run: Run) -> None:
        self._is_played |= run.seconds > 0 and (_steered(run) or _plays_by_itself(run))
        if self._is_played:
            return
        self._has_answered |= shows_an_answer(run)
        self._seconds = max(self._seconds, run.seconds)
        self._scenes |= {visit.scene for visit in run.visits}
        ending = next((end.data.cause for end in run.of(ProcessExit) if end.data.cause in _ENDINGS), "")
        self._endings[ending] += 1
        self._has_lasted |= not ending or run.seconds >= AT_ONCE_S
        self._loading |= {text.detail for text in run.of(Text)[-3:] if LOADING.search(text.detail)}
        self._failures |= {failure.detail for failure in run.of(SetupError) if failure.data.fatal}
        self._add_start_buttons(run)
        self._add_code(run)
        if run.pictures:
            self._last_picture = max(self._last_picture, (run.id, f"{PICTURES}/{run.pictures[-1].name}"))

    def unplayed(self) -> Unplayed | None:
        cause = "" if self._is_played else self._cause()
        return Unplayed(cause, *self._last_picture) if cause else None

    def _cause(self) -> str:
        if not self._has_lasted and self._endings:
            ending = _ENDINGS[min(self._endings, key=lambda name: (-self._endings[name], name))]
            when = f" within {self._seconds:.1f} s in every run" if self._seconds > 0 else ""
            return f"The game {ending}{when}"
        if self._failures and not self._has_answered:
            return f"The bot could not do its work: {one_line(min(self._failures).splitlines()[0], 200)}"
        if not self._seconds:
            return "No run lasted a frame"
        share, is_one_scene = self._code_share, len(self._scenes) == 1
        in_menus = share is None or share < MENUS_CODE_SHARE
        if self._obstacles and not self._has_started and (is_one_scene or in_menus):
            return min(self._obstacles)
        if not self._has_answered:
            shown = f" It still showed “{one_line(min(self._loading), 60)}”." if self._loading else ""
            return (
                f"Nothing that the bot pressed or clicked changed the game in {self._seconds:.0f} s.{shown}"
            )
        if share is not None and (
            share < LEAST_CODE_SHARE or (in_menus and is_one_scene and self._misses_input_code)
        ):
            where = " and ".join(one_line(short_name(scene), 40) for scene in sorted(self._scenes)[:3])
            return f"The bot never got past {where}, and {share:.0%} of the game's code ran"
        return ""

    def _add_start_buttons(self, run: Run) -> None:
        for text in run.of(Text):
            if text.data.disabled and _START.fullmatch(text.detail):
                self._obstacles.add(f"The button “{one_line(text.detail, 40)}” is disabled")
        for click in run.of(Click):
            if _START.fullmatch(click.detail) and not click.data.behind_dialog:
                self._has_started |= had_effect(click.data) or _led_on(run, click)
                self._obstacles.add(f"The button “{one_line(click.detail, 40)}” leads nowhere")

    def _add_code(self, run: Run) -> None:
        if not (code := run.code) or not (code.blocks and code.is_whole):
            return
        ran = self._blocks.setdefault(code.sources, set())
        ran.update(block for event in run.of(CodeReached) for block in event.data.blocks)
        # What could not be marked may be the very code that ran.
        is_mostly_known = len(code.unknown) < len({function.script for function in code.functions})
        if is_mostly_known:
            self._code_share = max(self._code_share or 0, len(ran) / code.blocks)
        readers = [
            function.statements[0].block in ran for function in code.functions if "input" in function.uses
        ]
        self._misses_input_code &= 2 * sum(readers) < len(readers)


def why_unplayed(runs: Iterable[Run]) -> Unplayed | None:
    signs = SignsOfPlay()
    for run in runs:
        signs.add(run)
    return signs.unplayed()


def _steered(run: Run) -> bool:
    """Whether a body followed the keys. Where no pilot tests that, one that went somewhere counts."""
    if run.of(Learned) or not len(run.track) or (run.start.source == "pilot" and run.start.fixed_fps):
        return bool(run.of(Learned))
    along_ground = all_to_map(Axes.of(run, run.sample(0).scene).view, run.track.spread)[0, :2]
    return bool(along_ground.max() >= MOVED_M)


def _plays_by_itself(run: Run) -> bool:
    """Whether the run has no input of ours to answer: a simulation, a capture, a tape or the game's bot."""
    if run.start.source == "game":
        texts = run.of(Text)
        return not (run.start.fixed_fps and texts and all(LOADING.search(text.detail) for text in texts))
    is_launched = bool(run.start.fixed_fps or run.of(Input))
    return not is_launched or (run.start.purpose == "replay" and run.start.source in ("tape", "person"))


def _led_on(run: Run, click: Event[Click]) -> bool:
    return bool(run.between(SceneChange, click.t, click.t + SLOW_LOAD_S))
