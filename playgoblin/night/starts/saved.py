"""Begins some runs with the starts that tests and agents have saved, and says which have gone stale."""

import random
import shutil
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from playgoblin.analysis.derived.game_events import TAPED_START
from playgoblin.engines.ending import append_event
from playgoblin.errors import GoblinError
from playgoblin.night.planning import NightPlan
from playgoblin.night.saved_starts import StaleStartError, working_start
from playgoblin.night.starts.source import Deal, StartSource, Wave
from playgoblin.night.survey import Survey
from playgoblin.protocol.events import Error, ProcessExit, SetupError
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.saved_start import SavedStart, is_saved_start, saved_start_folders
from playgoblin.protocol.start import Start


class SavedStarts(StartSource):
    TURN = 25

    def __init__(self, plan: NightPlan, survey: Survey | None) -> None:
        super().__init__(plan, survey)
        self._complaints: list[str] = []
        self._faulty_tries: list[Path] = []
        self._turns: deque[Start] = deque()

    def before_waves(self, should_stop: Callable[[], bool]) -> None:
        plan = self.plan
        plan.archive.listed = [self._renewed(start, should_stop) for start in plan.archive.listed]
        if not plan.finds_starts or plan.changed_since:
            return
        folders = saved_start_folders(plan.like.game.source)
        random.Random(plan.like.seed).shuffle(folders)  # A night may have fewer runs than there are starts.
        for folder in folders[: len(plan.seeds)]:
            if not should_stop() and (start := self._tried(folder, should_stop)):
                self._turns.append(start)

    def deal(self, wave: Wave) -> list[Deal]:
        """Takes a quarter of a wave, or up to half where there are so many starts."""
        if not self._turns:
            return []
        share = max(wave.runs // 4, min(len(self._turns), wave.runs // 2))
        deals = []
        for _ in range(min(share, wave.free - 1)):
            deals.append(Deal([self._turns[0]]))
            self._turns.rotate(-1)
        return deals

    def after_waves(self, folders: Sequence[Path], should_stop: Callable[[], bool]) -> Iterator[Path]:
        for complaint in self._complaints:
            append_event(folders[0], SetupError(fatal=False), complaint, None)
        for number, folder in enumerate(self._faulty_tries, 1):
            yield Path(shutil.move(folder, self.plan.like.beside(f"saved{number}")))

    def _renewed(self, start: Start, should_stop: Callable[[], bool]) -> Start:
        """The same start, with a tape that works if --from or --scenario has named a saved one."""
        if start.tape is None or start.tape_frames is None or not is_saved_start(start.tape.parent):
            return start
        working = self._tried(start.tape.parent, should_stop)
        return replace(start, tape=working.tape, tape_frames=working.tape_frames) if working else start

    def _tried(self, folder: Path, should_stop: Callable[[], bool]) -> Start | None:
        """Gives a start that leads there tonight, or notes why there is none."""
        try:
            return working_start(SavedStart.read(folder), self.plan.like, should_stop)
        except StaleStartError as stale:
            complaint = str(stale)
            if _shows_a_fault(stale.launch):
                self._faulty_tries.append(stale.launch)
        except GoblinError as error:
            complaint = f"The saved start “{folder.name}” cannot be used.\n{error}"
        if not should_stop():
            self._complaints.append(complaint)
            self.plan.archive.forget(TAPED_START + folder.name)
            if self.survey:
                self.survey.last_archive.forget(TAPED_START + folder.name)
        return None


def _shows_a_fault(launch: Path) -> bool:
    """Whether the game logged an error or died there. That is worth reporting, and may be why."""
    run = read_run(launch)
    return bool(run.of(Error)) or any(end.data.cause in ("crash", "hang") for end in run.of(ProcessExit))


SOURCE = SavedStarts
