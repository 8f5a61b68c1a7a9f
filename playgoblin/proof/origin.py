"""Which game a report was played on, so that a replay needs only the report's folder."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from playgoblin.analysis.derived.words import printable
from playgoblin.analysis.findings.stored import GAME, read_json
from playgoblin.config import Config
from playgoblin.engines.target import GameTarget, is_address
from playgoblin.engines.targets import open_project
from playgoblin.errors import GoblinError
from playgoblin.protocol.files import write_whole
from playgoblin.protocol.rules import storable, without_code
from playgoblin.protocol.secrets import HIDDEN, scrub


class PlayedGame(msgspec.Struct, omit_defaults=True):
    game: str
    from_report: str = ""
    """The same folder, for when both have moved together."""
    settings: Config | None = None
    """Those that --config named. The game's own are read anew."""
    export: str = ""
    """The preset that it was exported with."""
    is_pack: bool = False


def remember(out: Path, target: GameTarget, settings: Config | None) -> None:
    address = target.address
    origin: dict[str, object] = {"game": scrub(printable(address)), "from_report": ""}
    with suppress(ValueError):  # On another drive.
        shared = os.path.commonpath([address, out.resolve()])
        # From outside a home folder, the way into it would spell out its name.
        if scrub(address) == address or scrub(f"{shared}/x.y") != f"{shared}/x.y":
            origin["from_report"] = printable(Path(os.path.relpath(address, out.resolve())).as_posix())
    origin |= {
        name: value for name, value in (("export", target.preset), ("is_pack", target.IS_PACK)) if value
    }
    document = origin | ({"settings": storable(settings)} if settings else {})
    write_whole(out / GAME, msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n")


def reopen(
    folder: Path, given: str | None, program: str | None, config: Path | None, export: str | None
) -> tuple[GameTarget, Config]:
    """The game that a report is about, or the `given` build of it."""
    origin = read_json(folder / GAME, PlayedGame) if (folder / GAME).is_file() else None
    target, settings = open_project(given or _address(folder, origin), program, config, export)
    is_project = target.CAN_BE_EXPORTED and not target.preset
    if origin and origin.export and is_project:
        target = target.exported(origin.export)
    elif origin and origin.is_pack and is_project:
        raise GoblinError(
            "the report is about an export, whose bugs a project may not show: name a pack, or add --export"
        )
    return target, without_code(origin.settings) if origin and origin.settings and not config else settings


def _address(folder: Path, origin: PlayedGame | None) -> str:
    if origin is None:
        raise GoblinError(f"{folder} does not say which game it is about; name it with --game")
    if is_address(origin.game) and HIDDEN not in origin.game:
        return origin.game
    for place in (Path(origin.game).expanduser(), folder / origin.from_report):
        if (origin.from_report or place != folder) and place.exists():
            return str(place)
    raise GoblinError(f"the game is no longer at {printable(origin.game)}; name it with --game")
