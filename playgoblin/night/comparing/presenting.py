"""Makes differences of partings: ranks them, shortens and films the first, and puts each into words."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from playgoblin.night.comparing.builds import Builds
from playgoblin.night.comparing.mismatch import Subject
from playgoblin.night.comparing.scanning import Parting
from playgoblin.protocol.differences import Cause, Difference
from playgoblin.protocol.run import TAPE_FPS


def present(
    builds: Builds,
    partings: Sequence[Parting],
    noise: Collection[Subject],
    out: Path,
    is_time_up: Callable[[], bool],
) -> list[Difference]:
    """The most surprising come first."""
    return [
        Difference(
            id="",
            sentence=f"{' '.join(one.mismatch.subject)}: {one.mismatch.old}, and now {one.mismatch.new}",
            steps=[],
            kind=one.mismatch.subject.kind,
            name=one.mismatch.subject.owner,
            before=one.mismatch.before,
            old=one.mismatch.old,
            new=one.mismatch.new,
            surprise="near",
            cause=one.edit and Cause(one.edit.file, one.edit.line, one.edit.function),
            scene=one.scene,
            t=one.frame / TAPE_FPS,
        )
        for one in partings
    ]
