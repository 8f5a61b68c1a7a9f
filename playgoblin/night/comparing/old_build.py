"""Opens the build that tonight's is compared with, and keeps tonight's for the next night."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from playgoblin.analysis.findings.stored import Report
from playgoblin.engines import git
from playgoblin.engines.box.scratch import scratch_folder
from playgoblin.engines.old_builds.from_git import check_is_in_git, files_at
from playgoblin.engines.old_builds.kept import keep_build, kept_files, note_runs, runs_of
from playgoblin.engines.old_builds.laying_out import laid_out
from playgoblin.engines.playable import Playable
from playgoblin.engines.target import GameTarget
from playgoblin.errors import GoblinError, NoOldBuildError
from playgoblin.night.change import LAST_NIGHT
from playgoblin.night.comparing.builds import OpenBuild


@dataclass(frozen=True)
class KeptBuild:
    name: str = ""
    """Empty where no copy was made."""

    def was_played_in(self, folders: Iterable[Path]) -> None:
        """Lets the report on those runs find it."""
        if self.name:
            note_runs(self.name, [folder.name for folder in folders])

    def has_played(self, runs: Collection[str]) -> bool:
        return not runs_of(self.name).isdisjoint(runs)


def keep_for_next_night(target: GameTarget, game: Playable, leave_out: Collection[Path]) -> KeptBuild:
    """Keeps a copy in the user's cache, unless git has this build. Call it before the files can change."""
    with suppress(NoOldBuildError):
        if _is_clean(game.commit):
            check_is_in_git(target, game.commit)
            return KeptBuild()
    with suppress(NoOldBuildError, OSError):
        return KeptBuild(keep_build(target.address, target.own_files([path.resolve() for path in leave_out])))
    return KeptBuild()


@contextmanager
def opened_old_build(
    target: GameTarget,
    game: Playable,
    ref: str | None,
    last_night: Report | None,
    leave_out: Collection[Path],
) -> Iterator[OpenBuild]:
    """Opens the build of a git ref, or else of the last night. `game` is the new build, which is open."""
    target.check_can_be_copied()
    with ExitStack() as stack:
        shelf = _Shelf(
            target, [path.resolve() for path in leave_out], stack.enter_context(scratch_folder()), stack
        )
        try:
            if ref is None or ref == LAST_NIGHT:
                folder, commit = shelf.of_night(last_night)
            else:
                folder, commit = shelf.of_ref(ref)
        except (OSError, NotImplementedError) as error:
            raise NoOldBuildError(f"The old build could not be copied: {error}") from None
        try:
            old_target = target.moved_to(folder)
            old_game = stack.enter_context(old_target.opened_beside(game))
        except GoblinError as error:
            said = str(error).replace(str(folder), str(target.folder))
            raise NoOldBuildError(f"The old build cannot be played, since in it {said}") from None
        yield OpenBuild(old_target, replace(old_game, commit=commit))


@dataclass(frozen=True)
class _Shelf:
    """Each method gives an old build's folder, which lasts until the stack is closed, and its commit."""

    target: GameTarget
    leave_out: Collection[Path]
    scratch: Path
    stack: ExitStack

    def of_ref(self, ref: str) -> tuple[Path, str]:
        folder = self.target.folder
        if not git.root_of(folder):
            raise NoOldBuildError(
                f"{folder} is not in a git repository. Compare with the last night: --changed {LAST_NIGHT}."
            )
        if not (commit := git.revision(folder, ref)):
            raise NoOldBuildError(f"{ref} is no commit of {folder}. If it should be, fetch its history.")
        files = files_at(self.target, commit, self.leave_out, self.scratch)
        return self.stack.enter_context(laid_out(folder, files, self.scratch)), commit

    def of_night(self, report: Report | None) -> tuple[Path, str]:
        if report is None or not report.runs:
            raise NoOldBuildError(
                "There is no earlier night in --out or --since. Play one, or name a commit: --changed HEAD."
            )
        ((commit, _),) = Counter(run.commit for run in report.runs).most_common(1)
        folder = self.target.folder
        with (
            suppress(OSError, NotImplementedError),
            kept_files(self.target.address, [run.id for run in report.runs]) as files,
        ):
            if files is not None:
                return self.stack.enter_context(laid_out(folder, files, self.scratch)), commit
        if not _is_clean(commit):
            raise NoOldBuildError(
                "The last night played a build that git does not have, and this machine has no copy of it. "
                "The next night can compare with this one."
            )
        if not git.revision(folder, commit):
            raise NoOldBuildError(
                f"The last night played commit {commit}, which this clone lacks. Fetch it, as with "
                "`git fetch --unshallow`."
            )
        return self.of_ref(commit)


def _is_clean(commit: str) -> bool:
    return commit.isalnum()
