"""Chooses the tapes, and plays them on each build in turn, one game at a time."""

import math
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec.structs import replace as with_fields

from playgoblin.analysis.derived.played import why_unplayed
from playgoblin.config import Config, ListedScenario
from playgoblin.engines.ending import append_event
from playgoblin.engines.starts import scenario_start
from playgoblin.errors import GoblinError, StoppedError
from playgoblin.night.tapes import find_tape, read_tape
from playgoblin.night.timing.builds import CommandBuild, GameBuild, Scenario, TimedBuild
from playgoblin.night.timing.cores import pinned
from playgoblin.perf.comparison import compare
from playgoblin.perf.evidence import scenario_of
from playgoblin.perf.judge import MAX_LOOKS
from playgoblin.protocol.events import Input, Side, Timing
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.replacing import patiently
from playgoblin.protocol.run import Run
from playgoblin.protocol.start import Start

TIMING = "timing"
USUAL_SECONDS = 30.0
SECONDS_TO_DECIDE = 600.0

Folders = dict[Side, list[Path]]


@dataclass(frozen=True)
class Turns:
    config: Config
    out: Path
    stamp: str
    runs: int
    say: Callable[[str], None]
    should_stop: Callable[[], bool]
    more_runs: int | None = None
    """At most so many more a side, while noise hides the answer."""
    seconds_to_decide: float = SECONDS_TO_DECIDE

    def scenarios(self, build: TimedBuild, tape: str | None, seconds: float | None) -> list[Scenario]:
        listed = (
            [ListedScenario(Path(tape).name, tape)]
            if tape
            else self.config.scenario or [ListedScenario("tour")]
        )
        return [
            self._scenario(build, scenario, seconds or scenario.seconds or USUAL_SECONDS)
            for scenario in listed
        ]

    def play(
        self,
        builds: dict[Side, TimedBuild],
        scenarios: Sequence[Scenario],
        *,
        saved: Sequence[Run] = (),
        decides: bool = True,
        despite_mismatch: bool = False,
    ) -> Folders:
        """With `decides`, each scenario goes on in rounds until the runs can tell, or its time is up."""
        folders: Folders = {side: [] for side in builds}
        # A baseline that had every core cannot be held against runs that have fewer.
        pins = all(isinstance(build, GameBuild) and build.display != "real" for build in builds.values())
        with pinned(
            pins and all(label.data.pinned for run in saved for label in run.of(Timing))
        ) as is_pinned:
            for number, scenario in enumerate(scenarios, 1):
                self.say(
                    f"Timing {scenario.name}: a warm-up and {self.runs} runs a side. Keep the machine quiet."
                )
                label = Timing("base", scenario.name, self.stamp, scenario.unplayed, pinned=is_pinned)
                runs: dict[Side, list[Run]] = {
                    "base": [run for run in saved if scenario_of(run) == scenario.name],
                    "candidate": [],
                }
                for look, turns in self._rounds(
                    decides=decides, seconds=self.seconds_to_decide / len(scenarios)
                ):
                    for turn, side in _order(list(builds), turns):
                        folder = self.out / TIMING / f"{self.stamp}-{number}-{side}-{turn}"
                        self._play_one(builds[side], scenario, folder, is_warm_up=turn == 0)
                        if turn:
                            gap = build.box_gap if isinstance(build := builds[side], CommandBuild) else ""
                            append_event(
                                folder, with_fields(label, side=side, look=look, box_gap=gap), "", None
                            )
                            folders[side].append(folder)
                            runs[side] += [read_run(folder)] if look else []
                    if not look or self._can_tell(runs, despite_mismatch=despite_mismatch):
                        break
        return folders

    def _rounds(self, *, decides: bool, seconds: float) -> Iterator[tuple[int, range]]:
        """Each look, and its turns. A round adds half as many again, or what fits into the time."""
        began, done = time.monotonic(), self.runs
        most = math.inf if self.more_runs is None else self.runs + self.more_runs
        yield int(decides and most > done > 1), range(done + 1)
        for look in range(2, MAX_LOOKS + 1):
            spent = time.monotonic() - began
            if (more := int(min(max(2, done // 2), most - done, (seconds - spent) / spent * (done + 1)))) < 1:
                return
            self.say(f"Noise hides the answer: {more} more a side.")
            yield look, range(done + 1, done + more + 1)
            done += more

    def _play_one(self, build: TimedBuild, scenario: Scenario, folder: Path, *, is_warm_up: bool) -> None:
        build.play(scenario, folder, self.should_stop)
        if self.should_stop() or is_warm_up:
            patiently(shutil.rmtree, folder)
        if self.should_stop():
            raise StoppedError

    def _can_tell(self, runs: dict[Side, list[Run]], *, despite_mismatch: bool) -> bool:
        result = compare(runs["base"], runs["candidate"], self.config, despite_mismatch=despite_mismatch)
        return all(
            scenario.verdict != "inconclusive" or scenario.parted_early for scenario in result.scenarios
        )

    def _scenario(self, build: TimedBuild, listed: ListedScenario, seconds: float) -> Scenario:
        project = build.game.source if isinstance(build, GameBuild) else Path()
        if listed.tape:
            return from_run(listed.name, read_tape(find_tape(listed.tape, project)), listed.args)
        if not isinstance(build, GameBuild):
            return Scenario(listed.name, Start(args=listed.args), seconds)
        start = scenario_start(listed, self.config, project)
        self.say(f"Recording {seconds:.0f} game-seconds for {listed.name}...")
        folder = build.game.scratch / f"tape-{self.stamp}-{len(list(build.game.scratch.glob('tape-*')))}"
        build.record(start, seconds, folder, self.should_stop)
        if self.should_stop():
            raise StoppedError
        if not (taped := read_tape(folder)).seconds:
            raise GoblinError(f"{project} did not start; `goblin check` says why")
        # A scenario that the user has listed may be a fly-through, or the title screen itself.
        unplayed = None if self.config.scenario else why_unplayed([taped])
        return replace(from_run(listed.name, taped), unplayed=unplayed.cause if unplayed else "")


def from_run(name: str, run: Run, more_args: tuple[str, ...] = ()) -> Scenario:
    start = Start.from_tape(run)
    return Scenario(name, replace(start, args=start.args + more_args), max(1.0, run.seconds))


def saved_scenarios(runs: Sequence[Run], config: Config) -> list[Scenario]:
    """A timed run holds the inputs that it was given, so it is its own tape."""
    args = {listed.name: listed.args for listed in config.scenario}
    return [
        from_run(name, run)
        if run.has_tape or run.of(Input)
        else Scenario(name, Start(args=args.get(name, ())), run.seconds)
        for name, run in sorted({scenario_of(run): run for run in runs}.items())
    ]


def _order(sides: list[Side], turns: range) -> Iterator[tuple[int, Side]]:
    """Turn 0 is the warm-up. The order swaps each turn, so that a machine that heats up favours neither."""
    for turn in turns:
        yield from ((turn, side) for side in sides[:: -1 if turn % 2 else 1])
