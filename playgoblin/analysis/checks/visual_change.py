"""A named screen differs from its approved picture."""

from collections.abc import Iterator

from playgoblin.analysis.checks.base import Check, Need, Sighting
from playgoblin.analysis.derived.screens import approved_for, changed, named_screens
from playgoblin.analysis.derived.words import one_line
from playgoblin.config import Config
from playgoblin.errors import GoblinError
from playgoblin.protocol.files import PICTURES
from playgoblin.protocol.pictures import PictureError, open_picture
from playgoblin.protocol.run import Run


def find(run: Run, config: Config) -> Iterator[Sighting]:
    limits = {
        screen.name: screen.changed_pixels for screen in config.screen if screen.changed_pixels is not None
    }
    for name, event in sorted(named_screens(run).items()):
        path, limit = approved_for(run.folder, name, config), limits.get(name, config.checks.changed_pixels)
        title = f"The screen “{one_line(name, 60)}” has no approved picture"
        detail = "If this one is right, give --approve."
        if path.exists():
            try:
                approved, taken = open_picture(path), open_picture(run.folder / PICTURES / event.detail)
            except PictureError as error:
                raise GoblinError(f"the approved picture {path.name} {error}") from None
            if (pixels := int(changed(approved, taken).sum())) <= limit:
                continue
            title = f"The screen “{one_line(name, 60)}” has changed"
            resized = " Its size is another." if approved.size != taken.size else ""
            detail = (
                f"{pixels:,} pixels differ, and {limit:,} may.{resized} If that is meant, give --approve."
            )
        yield Sighting(
            severity="medium" if path.exists() else "low",
            title=title,
            detail=detail,
            events=[event],
            key=name,
            variant=name,
            proven=path.exists(),
            pictures=[event.detail],
        )


NEED = Need("a picture of a named screen", lambda run: bool(named_screens(run)))
CHECK = Check(
    "visual_change", "Approved screens", find, (NEED,), lambda config: bool(config.screen), replay=None
)
