"""A report's folder, read back: for the next night, and for replays."""

import hashlib
import re
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
import numpy as np

from playgoblin.analysis.derived import cells
from playgoblin.analysis.derived.met import LastNight
from playgoblin.analysis.derived.played import Unplayed
from playgoblin.analysis.findings.differences import HowCompared, kept_run_of
from playgoblin.analysis.findings.model import (
    SCHEMA,
    Finding,
    IntendedFinding,
    Result,
    RunSummary,
    TrendPoint,
    Verification,
)
from playgoblin.errors import GoblinError
from playgoblin.protocol.differences import Difference
from playgoblin.protocol.files import CLIP, STILL, is_own_file, read_own_json, write_whole
from playgoblin.protocol.files import PROOF as PROOF
from playgoblin.protocol.long_lists import decode_rows, encode_rows
from playgoblin.protocol.run import Ints
from playgoblin.protocol.secrets import Scrubber

FINDINGS = "findings.json"
GAME = "game.json"
GENERATED = "generated-summary.txt"
GROUND = "ground.json"
EARLIER_GROUND = "ground-before.json"
VERIFIED = "verify.json"
LAST_NIGHT = "last-night.json"
STILLS = "stills"
LAST_PICTURE = "last-picture"

_PLAIN_NAME = re.compile(r"[0-9a-z-]{1,40}")

Tile = Annotated[int, msgspec.Meta(ge=-(2**20), le=2**20)]
_Tiles = list[tuple[Tile, Tile, Tile]]
Document = TypeVar("Document")


@dataclass(frozen=True)
class Report:
    findings: list[Finding]
    intended: list[IntendedFinding]
    absent: list[Finding]
    trend: list[TrendPoint]
    ground: dict[str, Ints]
    """The tiles stood in, by scene."""
    tapes: dict[str, Path]
    verified: dict[str, Result] = field(default_factory=dict)
    runs: list[RunSummary] = field(default_factory=list)
    folder: Path | None = None
    earlier_ground: dict[str, Ints] = field(default_factory=dict)
    """That of the report which this one was set against."""
    unplayed: Unplayed | None = None
    differences: list[Difference] | None = None
    compared: HowCompared | None = None

    @property
    def had_previous(self) -> bool:
        return len(self.trend) > 1 or any(finding.status for finding in self.findings)

    @property
    def everything(self) -> list[Finding]:
        return [*self.findings, *(item.finding for item in self.intended), *self.absent]


class _Schema(msgspec.Struct):
    schema: int


class _Findings(_Schema):
    findings: list[Finding]
    intended: list[IntendedFinding] = []
    absent: list[Finding] = []
    trend: list[TrendPoint] = []
    runs: list[RunSummary] = []
    unplayed: Unplayed | None = None
    differences: list[Difference] | None = None
    compared: HowCompared | None = None


class _Verified(msgspec.Struct):
    report: str
    """A hash of the findings.json that was tried, since a later report may replace it."""
    results: list[Verification]


def report_folder(given: Path) -> Path:
    folder = given.parent if given.is_file() else given
    if not (folder / FINDINGS).is_file():
        raise GoblinError(f"{given} is not a report's folder: it has no {FINDINGS}")
    return folder


def read_report(given: Path) -> Report:
    folder = report_folder(given)
    if (schema := read_json(folder / FINDINGS, _Schema).schema) > SCHEMA:
        raise GoblinError(
            f"{folder / FINDINGS} has schema {schema}, and this reads {SCHEMA}: upgrade PlayGoblin"
        )
    stored = _scrubbed(read_json(folder / FINDINGS, _Findings))  # A released version stored what it read.
    report = Report(
        stored.findings,
        stored.intended,
        stored.absent,
        stored.trend,
        _read_ground(folder / GROUND),
        {},
        {result.id: result.result for result in read_verifications(folder)},
        stored.runs,
        folder,
        _read_ground(folder / EARLIER_GROUND),
        stored.unplayed,
        stored.differences,
        stored.compared,
    )
    for finding in report.everything:
        name = finding.replay.folder if finding.replay else f"{PROOF}/{finding.id}"
        if not (_PLAIN_NAME.fullmatch(finding.id) and _PLAIN_NAME.fullmatch(name.removeprefix(f"{PROOF}/"))):
            raise GoblinError(
                f"{folder / FINDINGS} has a finding whose id or replay folder is not a plain name"
            )
        if finding.replay and (folder / name).is_dir() and not (folder / name).is_symlink():
            report.tapes[name] = folder / name
    return report


def last_night_of(report: Report) -> LastNight | None:
    return read_own_json(report.folder / PROOF, LAST_NIGHT, LastNight) if report.folder else None


def picture_of(finding: Finding, report: Report, *, moving: bool = False) -> Path | None:
    """The replay's clip or picture, or else one from the run that found it."""
    tape = report.tapes.get(finding.replay.folder) if finding.replay else None
    places = [(tape, CLIP), (tape, STILL)] if moving else [(tape, STILL)]
    found = next((folder / name for folder, name in places if folder and is_own_file(folder, name)), None)
    return found or still_of(finding.id, report)


def picture_of_difference(difference: Difference, report: Report) -> Path | None:
    folder = report.folder and kept_run_of(difference, report.folder)
    return folder / STILL if folder and is_own_file(folder, STILL) else None


def still_of(name: str, report: Report) -> Path | None:
    folder = report.folder and report.folder / PROOF / STILLS
    files = (name + ending for ending in (".jpg", ".png"))
    return next((folder / file for file in files if folder and is_own_file(folder, file)), None)


def add_verifications(folder: Path, results: list[Verification]) -> None:
    merged = {result.id: result for result in [*read_verifications(folder), *results]}
    write_verifications(folder, list(merged.values()))


def write_verifications(folder: Path, results: list[Verification]) -> None:
    document = _scrubbed(_Verified(_hash_of_findings(folder), results))
    write_whole(folder / VERIFIED, msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n")


def _scrubbed(document: Document) -> Document:
    return msgspec.convert(Scrubber().report(msgspec.to_builtins(document)), type(document))


def write_ground(path: Path, ground: dict[str, Ints]) -> None:
    rows = {scene: encode_rows(tiles, _as_rows) for scene, tiles in ground.items()}
    path.write_bytes(msgspec.json.encode(rows))


def _as_rows(tiles: Ints) -> list[tuple[int, ...]]:
    return list(zip(*cells.indexes(tiles).T.tolist(), strict=True))


def _read_ground(path: Path) -> dict[str, Ints]:
    scenes = read_json(path, dict[str, msgspec.Raw]) if path.is_file() else {}
    try:
        return {scene: cells.join(*map(_packed, decode_rows(rows, _Tiles))) for scene, rows in scenes.items()}
    except msgspec.DecodeError as error:
        raise GoblinError(f"{path} is not as PlayGoblin wrote it: {error}") from None


def _packed(tiles: _Tiles) -> Ints:
    return cells.pack(np.fromiter(chain.from_iterable(tiles), float, 3 * len(tiles)).reshape(-1, 3), 1, 1)


def read_json(path: Path, shape: type[Document]) -> Document:
    try:
        return msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=shape)
    except OSError as error:
        raise GoblinError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise GoblinError(f"{path} is not UTF-8 text") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise GoblinError(f"{path} is not as PlayGoblin wrote it: {error}") from None


def read_verifications(folder: Path) -> list[Verification]:
    if not (folder / VERIFIED).is_file():
        return []
    verified = read_json(folder / VERIFIED, _Verified)
    return verified.results if verified.report == _hash_of_findings(folder) else []


def _hash_of_findings(folder: Path) -> str:
    return hashlib.sha256(msgspec.json.encode(read_json(folder / FINDINGS, object))).hexdigest()
