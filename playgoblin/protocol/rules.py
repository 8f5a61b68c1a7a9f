"""rules.json: the settings that a run was played under, so that a report made elsewhere judges by them."""

import re
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from playgoblin.config import Config, Thresholds, find_config, load_config
from playgoblin.errors import GoblinError
from playgoblin.protocol.files import RULES, is_own_file
from playgoblin.protocol.secrets import Scrubber, scrubbed_pattern

_EXPRESSION_KEYS = ("always", "then", "sometimes", "when")
_QUOTED = re.compile(r"""(["'])((?:\\.|[^\\])*?)\1""")


def write_rules(folder: Path, config: Config) -> None:
    (folder / RULES).write_bytes(msgspec.json.encode(storable(config)))


def storable(config: Config) -> object:
    """Returns the settings without secrets, and with bare names for the files of this machine."""
    checks = replace(
        config.checks,
        files=tuple(Path(file).name for file in config.checks.files),
        approved_screens=Path(config.checks.approved_screens).name,
    )
    settings = msgspec.to_builtins(replace(config, checks=checks))
    scrubber = Scrubber()
    scrubbed = scrubber.value(settings)
    scrubbed["ignore"]["messages"] = [
        scrubbed_pattern(pattern, scrubber.text) for pattern in config.ignore.messages
    ]
    for stored, rule in zip(scrubbed["expect"], config.expect, strict=True):
        stored |= {key: _scrubbed_expression(getattr(rule, key), scrubber) for key in _EXPRESSION_KEYS}
    return scrubbed


def _scrubbed_expression(text: str, scrubber: Scrubber) -> str:
    """Scrubs only the quoted texts in it, since `token==Bag.tokens` is no secret, and must still parse."""
    return _QUOTED.sub(lambda found: found[1] + scrubber.text(found[2]) + found[1], text)


def latest_rules(folders: Iterable[Path]) -> Config | None:
    """Returns the settings of the last of these runs that carries any. Their names begin with the date."""
    carriers = [folder for folder in folders if is_own_file(folder, RULES)]
    if not carriers:
        return None
    path = max(carriers, key=lambda folder: folder.resolve().name) / RULES
    try:
        return without_code(msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=Config))
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise GoblinError(f"{path} cannot be read ({error}); name the settings with --config") from None


def without_code(stored: Config) -> Config:
    """Drops the code to run and the folder to write into from stored settings, which may come from anyone."""
    checks = replace(stored.checks, files=(), approved_screens=Thresholds().approved_screens)
    return replace(stored, checks=checks, checks_left_behind=stored.checks.files)


def settings_for(folders: Iterable[Path], given: Path | None) -> Config:
    """The given file; else the runs' own rules, unless the file that they came from is here."""
    here = load_config(find_config(given))
    carried = None if given else latest_rules(folders)
    is_superseded = here.read_from and carried and carried.read_from in ("", here.read_from)
    return carried if carried and not is_superseded else here
