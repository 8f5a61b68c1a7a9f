"""build.json: a hash of the files that a run was played on, which tells builds apart where git cannot."""

from pathlib import Path

import msgspec

from playgoblin.protocol.files import read_own_json, write_whole

BUILD = "build.json"


def read_build(folder: Path) -> str:
    return read_own_json(folder, BUILD, str) or ""


def write_build(folder: Path, build: str) -> None:
    write_whole(folder / BUILD, msgspec.json.encode(build))
