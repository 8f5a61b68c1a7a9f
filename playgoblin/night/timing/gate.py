"""`goblin compare` and `goblin ab`: from recorded runs or two builds to a written comparison."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from playgoblin.analysis.findings.differences import DifferenceTally, MergedDifferences, sameness
from playgoblin.caller import GATE_FAILED, NO_EVIDENCE, Caller
from playgoblin.config import Config, find_config, load_config
from playgoblin.engines.target import is_address
from playgoblin.engines.targets import find_target
from playgoblin.errors import GoblinError
from playgoblin.night.comparing.builds import OpenBuild
from playgoblin.night.comparing.named_builds import differences_between
from playgoblin.night.limits import parse_duration
from playgoblin.night.timing.baselines import find_baseline, save_baseline
from playgoblin.night.timing.builds import OUT, CommandBuild, GameBuild, TimedBuild
from playgoblin.night.timing.turns import SECONDS_TO_DECIDE, TIMING, Folders, Turns, saved_scenarios
from playgoblin.perf.calibration import proposed_percents
from playgoblin.perf.captures.sources import find_sources, read_source
from playgoblin.perf.comparison import Comparison, compare
from playgoblin.perf.evidence import scenario_of
from playgoblin.perf.metrics import configured
from playgoblin.protocol.differences import write_differences
from playgoblin.protocol.files import free_stamp
from playgoblin.protocol.reader import read_run
from playgoblin.protocol.rules import settings_for
from playgoblin.protocol.run import Run
from playgoblin.protocol.saved_start import check_name
from playgoblin.report import gate
from playgoblin.report.folder import COMPARISON_FILES, claimed
from playgoblin.report.gate_drawings import Drawings


@dataclass(frozen=True, kw_only=True)
class AbRequest:
    """The fields are the arguments of `goblin ab`."""

    base: str
    candidate: str | None = None
    runs: int = 3
    more_runs: int | None = None
    wall_clock: str | None = None
    seconds: float | None = None
    tape: str | None = None
    calibrate: bool = False
    save: str | None = None
    out: Path
    headless: bool = False
    allow_mismatch: bool = False
    expect_same: bool = False
    program: str | None = None
    """The engine itself, as `--godot` names it."""
    config: Path | None = None


@dataclass(frozen=True)
class Gated:
    comparison: Comparison
    drawings: dict[str, Drawings]
    files: dict[str, Path]
    percents: dict[str, float] | None
    """The margins that a calibration proposes."""
    differences: MergedDifferences
    expect_same: bool = False

    @property
    def exit_code(self) -> int:
        codes = {"fail": GATE_FAILED if self.percents is None else 0, "not_comparable": NO_EVIDENCE}
        code = codes.get(self.comparison.verdict, 0)
        is_same = (
            sameness(self.differences.differences, self.differences.compared) if self.expect_same else True
        )
        if is_same is False:
            return GATE_FAILED
        return code or (0 if is_same else NO_EVIDENCE)

    def as_json(self) -> dict[str, Any]:
        proposal = {} if self.percents is None else {"proposed_percents": self.percents}
        files = {kind: str(path) for kind, path in self.files.items()}
        return gate.as_json(self.comparison, self.differences) | proposal | {"report": files}


def compare_recordings(
    base: list[Path],
    candidate: list[Path],
    out: Path,
    process: str | None,
    allow_mismatch: bool,
    config: Path | None,
) -> Gated:
    before, after = _read(base, process), _read(candidate, process)
    settings = settings_for([run.folder for run in after], config)
    with claimed(out, COMPARISON_FILES):
        return _gate(before, after, settings, out, allow_mismatch=allow_mismatch)


def compare_builds(request: AbRequest, caller: Caller) -> Gated | Path:
    """With one build and nothing to hold it against, returns the baseline that was saved."""
    saved, candidate, calibrate = find_baseline(request.base), request.candidate, request.calibrate
    if (calibrate and candidate) or (not candidate and (saved or not (calibrate or request.save))):
        raise GoblinError("give two builds, or one with --calibrate or --save")
    if calibrate and request.runs < 2:
        raise GoblinError("--calibrate needs at least two runs a side, to see the noise")
    if request.expect_same and (saved or not candidate or OUT in request.base + candidate):
        raise GoblinError(
            "--expect-same needs two games; a saved baseline or a command cannot be compared so"
        )
    if request.save:
        check_name(request.save)
    newest = candidate or request.base
    home = None if OUT in newest else Path(newest).parent if Path(newest).is_file() else Path(newest)
    configured((config := load_config(find_config(request.config, home))).perf)
    with claimed(request.out, COMPARISON_FILES):
        before = _read([saved]) if saved else []
        folders = _play(request, before, config, caller)
        if request.save:
            caller.say(
                f"Saved the baseline {(kept := save_baseline(request.save, folders['candidate'], config))}."
            )
        if not (candidate or calibrate):
            return kept
        before, after = before or _read(folders["base"]), _read(folders["candidate"])
        gated = _gate(
            before, after, config, request.out, allow_mismatch=request.allow_mismatch, calibrate=calibrate
        )
        return replace(gated, expect_same=request.expect_same)


def _play(request: AbRequest, saved: list[Run], config: Config, caller: Caller) -> Folders:
    def opened(given: str) -> TimedBuild:
        if OUT in given:
            return CommandBuild(given, config)
        if not is_address(given) and not Path(given).exists():
            raise GoblinError(f"{given} is no folder, no saved baseline, and no command with {OUT} in it")
        caller.say((target := find_target(given, request.program)).opening)
        game = stack.enter_context(target.opened([request.out]))
        games.append(OpenBuild(target, game))
        return GameBuild(game, config, "none" if request.headless else game.timing_display())

    games: list[OpenBuild] = []
    stamp = free_stamp(request.out / TIMING)
    seconds = parse_duration(request.wall_clock) if request.wall_clock else SECONDS_TO_DECIDE
    turns = Turns(
        config, request.out, stamp, request.runs, caller.say, caller.stop.is_set, request.more_runs, seconds
    )
    with ExitStack() as stack:
        last = opened(request.candidate or request.base)
        first = opened(request.base) if request.candidate and not saved else last
        caller.on_stoppable()
        is_alone = saved or not (request.candidate or request.calibrate)
        folders = turns.play(
            {"candidate": last} if is_alone else {"base": first, "candidate": last},
            saved_scenarios(saved, config)
            if saved
            else turns.scenarios(first, request.tape, request.seconds),
            saved=saved,
            decides=bool(request.candidate),
            despite_mismatch=request.allow_mismatch,
        )
        if len(games) == 2 and (config.run.differences or request.expect_same):
            new, old = games
            tapes = {scenario_of(run): run for run in map(read_run, folders["candidate"])}.values()
            compared = differences_between(
                old,
                new,
                tapes,
                config,
                request.out,
                caller,
                headless=request.headless,
                explores=not request.tape,
            )
            write_differences(folders["candidate"][0], compared)
        return folders


def _read(paths: Sequence[Path], process: str | None = None) -> list[Run]:
    sources = find_sources(find_baseline(str(path)) or path for path in paths)
    return [run for source in sources for run in read_source(source, process)]


def _gate(
    base: list[Run],
    candidate: list[Run],
    config: Config,
    out: Path,
    *,
    allow_mismatch: bool,
    calibrate: bool = False,
) -> Gated:
    result = compare(base, candidate, config, despite_mismatch=allow_mismatch)
    drawings = gate.draw(result, base, candidate, config)
    percents = proposed_percents(result, config.perf) if calibrate else None
    tally = DifferenceTally()
    for run in candidate:
        tally.add(run)
    differences = tally.merged()
    files = gate.write_comparison(result, drawings, differences, out)
    return Gated(result, drawings, files, percents, differences)
