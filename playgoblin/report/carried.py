"""What a report's folder carries for later: the tapes and clips, and the ground that was reached."""

import shutil
from pathlib import Path

import msgspec

from playgoblin.analysis.checks import built_in_checks
from playgoblin.analysis.findings.analysis import Analysis
from playgoblin.analysis.findings.replays import policy_of
from playgoblin.analysis.findings.stored import (
    EARLIER_GROUND,
    GROUND,
    LAST_NIGHT,
    LAST_PICTURE,
    PROOF,
    STILLS,
    write_ground,
)
from playgoblin.protocol.files import (
    CLIP,
    CODE,
    COPIES,
    EVENTS,
    PICTURES,
    SAVE,
    STILL,
    copy_plain_files,
    is_own_file,
)
from playgoblin.protocol.secrets import Scrubber, copy_scrubbed
from playgoblin.report.folder import keep_the_old

MAX_STILLS = 200


def write_carried(analysis: Analysis, into: Path) -> None:
    stood = {scene_map.scene: scene_map.stood for scene_map in analysis.maps}
    for name, ground in ((GROUND, stood), (EARLIER_GROUND, analysis.earlier_ground)):
        write_ground(into / name, ground)
    fresh, scrubber = into / PROOF, Scrubber()
    fresh.mkdir()
    (fresh / COPIES).touch()
    if analysis.last_night:
        (fresh / LAST_NIGHT).write_bytes(msgspec.json.encode(analysis.last_night))
    needs_pictures = {
        f.replay.folder
        for f in (*analysis.findings, *analysis.absent)
        if f.replay and (policy := policy_of(f.type)) and policy.needs_pictures
    }
    # Variables are most of a run's bytes, and only some checks, or the user's own, judge a tape by them.
    never_read_variables = {
        check.id for check in built_in_checks() if not (check.replay and check.replay.needs_variables)
    }
    needs_variables = {
        f.replay.folder
        for f in (*analysis.findings, *analysis.absent, *(item.finding for item in analysis.intended))
        if f.replay and f.type not in never_read_variables
    }
    for name, source in (analysis.tapes | analysis.difference_tapes).items():
        target = fresh / Path(name).name
        target.mkdir()
        if is_own_file(source, EVENTS):
            copy_scrubbed(source / EVENTS, target / EVENTS, scrubber, with_variables=name in needs_variables)
        for file in (CODE, CLIP, STILL):
            if is_own_file(source, file):
                _carry(source / file, target / file)
        for part in (SAVE, PICTURES) if name in needs_pictures else (SAVE,):
            if (source / part).is_dir() and not (source / part).is_symlink():
                copy_plain_files(source / part, target / part, _carry)
    _copy_stills(analysis, fresh / STILLS)


def _carry(source: Path | str, target: Path | str) -> None:
    try:
        shutil.copy2(source, target)
    except PermissionError:  # On Windows, a viewer may let nobody else read the picture that it shows.
        keep_the_old(Path(target))


def last_picture_of(analysis: Analysis) -> str:
    """Where in the report's folder the last picture of a night that was not played is, if there is one."""
    picture = analysis.unplayed.picture if analysis.unplayed else ""
    return picture and f"{PROOF}/{STILLS}/{_still_name(LAST_PICTURE, picture)}"


def _still_name(name: str, picture: str) -> str:
    return name + (".png" if picture.lower().endswith(".png") else ".jpg")


def _copy_stills(analysis: Analysis, folder: Path) -> None:
    """Copies a picture of each finding that was not filmed, so that an issue or an agent has one too."""
    folder.mkdir()
    for finding in [f for f in analysis.findings if not (f.replay and f.replay.clip)][:MAX_STILLS]:
        for item in [item for item in finding.evidence if item.kind == "picture"][:1]:
            shutil.copyfile(
                analysis.timelines[item.run].folder / item.text, folder / _still_name(finding.id, item.text)
            )
    if (unplayed := analysis.unplayed) and unplayed.picture:
        source = analysis.timelines[unplayed.run].folder / unplayed.picture
        shutil.copyfile(source, folder / _still_name(LAST_PICTURE, unplayed.picture))
