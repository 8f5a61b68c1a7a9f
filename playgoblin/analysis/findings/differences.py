"""What the runs say this build does differently from another. Each shard of a night has its own account."""

import re
from collections.abc import Hashable
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from playgoblin.protocol.differences import (
    MAX_DIFFERENCES,
    SURPRISES,
    Compared,
    Difference,
    kept_run_name,
    read_differences,
)
from playgoblin.protocol.files import CLIP, EVENTS, STILL, is_own_file
from playgoblin.protocol.run import Run
from playgoblin.protocol.secrets import Scrubber

_KEPT_RUN = re.compile(kept_run_name("[0-9a-z-]{1,40}"))


class HowCompared(Struct, kw_only=True):
    """All of `Compared` but its differences, for all the shards together."""

    against: str
    not_compared: str = ""
    tapes: int = 0
    seconds: float = 0
    unrepeated: int = 0
    left_out: int = 0
    lines_not_run: list[str] = []


class MergedDifferences(NamedTuple):
    differences: list[Difference] | None
    """None if nothing was compared."""
    compared: HowCompared | None
    """None if that was not even tried."""
    folders: dict[str, Path]
    """The run folder behind each difference's `folder`."""


class DifferenceTally:
    def __init__(self) -> None:
        self._accounts: dict[str, Compared] = {}
        self._reports: dict[str, Path] = {}
        """The report's folder that each run lies in."""

    def add(self, run: Run) -> None:
        if (stored := read_differences(run.folder)) is None:
            return
        account = msgspec.convert(Scrubber().report(msgspec.to_builtins(stored)), Compared)
        self._accounts[run.id], self._reports[run.id] = account, run.folder.resolve().parent.parent

    def merged(self) -> MergedDifferences:
        accounts = [account for _, account in sorted(self._accounts.items())]
        if not accounts:
            return MergedDifferences(None, None, {})
        by_run = {run: account for run, account in sorted(self._accounts.items()) if not account.not_compared}
        compared, differences = list(by_run.values()), _one_for_each_cause(by_run)
        kept, folders = [], {}
        for run, difference in differences[:MAX_DIFFERENCES]:
            if folder := kept_run_of(difference, self._reports[run]):
                folders[difference.folder] = folder
            kept.append(_with_its_files(difference, folder))
        never_ran = set.intersection(*(set(account.lines_not_run) for account in compared or accounts))
        how = HowCompared(
            against=" and ".join(dict.fromkeys(account.against for account in accounts)),
            not_compared="" if compared else "; ".join(dict.fromkeys(one.not_compared for one in accounts)),
            tapes=sum(account.tapes for account in accounts),
            seconds=round(sum(account.seconds for account in accounts), 1),
            unrepeated=sum(account.unrepeated for account in accounts),
            # What two shards have left out may be the same.
            left_out=max(len(differences) - len(kept), *(account.left_out for account in accounts)),
            lines_not_run=[f"{file}:{line}" if line else file for file, line in sorted(never_ran)],
        )
        return MergedDifferences(kept if compared else None, how, folders)


def _with_its_files(difference: Difference, folder: Path | None) -> Difference:
    """Names only the files that are there."""
    if folder is None:
        return replace(difference, folder="", clip="", picture="")
    name = difference.folder
    clip, picture = (f"{name}/{file}" if is_own_file(folder, file) else "" for file in (CLIP, STILL))
    return replace(difference, clip=clip, picture=picture)


def kept_run_of(difference: Difference, report: Path) -> Path | None:
    """Finds the run that shows it. That must lie in the report's folder, which may come from anyone."""
    if not _KEPT_RUN.fullmatch(difference.folder):
        return None
    folder = report.resolve() / difference.folder
    return folder if folder.resolve() == folder and is_own_file(folder, EVENTS) else None


def sameness(differences: list[Difference] | None, compared: HowCompared | None) -> bool | None:
    """Whether the builds do the same. None if nothing was compared, or changed lines never ran."""
    if differences:
        return False
    return None if differences is None or compared is None or compared.lines_not_run else True


def _one_for_each_cause(by_run: dict[str, Compared]) -> list[tuple[str, Difference]]:
    """Of several shards' differences with one cause, the most surprising is kept, and then the soonest."""
    ranked = [
        (place, shard, one) for shard, each in by_run.items() for place, one in enumerate(each.differences)
    ]
    told_by: dict[Hashable, str] = {}
    for _, shard, one in sorted(ranked, key=lambda row: (SURPRISES.index(row[2].surprise), row[2].t)):
        told_by.setdefault(_cause(one), shard)
    ranked.sort(key=lambda row: (SURPRISES.index(row[2].surprise), row[0]))
    return [(shard, one) for _, shard, one in ranked if told_by[_cause(one)] == shard]


def _cause(difference: Difference) -> Hashable:
    cause = difference.cause
    return (cause.file, cause.function or cause.line) if cause else difference.id
