"""Where a workflow gets this very PlayGoblin from: a commit on GitHub, or a copy in the game's repository."""

import filecmp
import io
import json
import re
import tomllib
import zipfile
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playgoblin.bundled import PACKAGE, ROOT
from playgoblin.engines.git import origin_of, pushed_commit
from playgoblin.errors import GoblinError
from playgoblin.protocol.files import write_whole

COPY = "./.github/actions/playgoblin"

_ON_GITHUB = re.compile(
    r"(?:https?://(?:www\.)?|(?:ssh://)?git@)github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?"
)
"""An address with a token in it does not match: that repository is private, and a workflow cannot use it."""
_ARCHIVE = "playgoblin.zip"
"""One file, so that neither the game's tools nor our own checks take its scripts for the game's."""
_GIT_SETTINGS = {".gitattributes": b"* -text -filter linguist-vendored\n", ".gitignore": b"!*\n"}
"""The repository's own rules must not change the copy's line ends, put it into LFS or ignore it."""
_NOT_SOURCE = ("__pycache__", "_bundled", ".godot", ".DS_Store")


def published_action() -> str | None:
    """As OWNER/NAME@COMMIT, if GitHub is known to have what is running here."""
    source = _install_record()
    if "vcs_info" in source and "subdirectory" not in source:
        address, commit = source["url"], source["vcs_info"]["commit_id"]
    elif clone := _clone(source):
        address, commit = origin_of(clone), pushed_commit(clone)
    else:
        return None
    repository = _ON_GITHUB.fullmatch(address)
    return f"{repository[1]}@{commit}" if repository and commit else None


def write_copy(repository: Path) -> bool:
    """Puts the Action and the package into the repository. Returns whether anything changed."""
    folder, sources = repository / COPY, _source_files()
    if folder.exists() and not (folder / _ARCHIVE).is_file() and any(folder.iterdir()):
        raise GoblinError(f"{folder} is there already, and is no copy of PlayGoblin; move it away")
    files = {_ARCHIVE: _zipped(sources), **_GIT_SETTINGS}
    for name, path in sources.items():
        if name == "action.yml" or (name.startswith("action/") and path.suffix != ".yml"):
            files[name] = path.read_bytes()
    changed = [name for name in files if not _holds(folder / name, files[name])]
    for name in changed:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(folder / name, files[name])
    return bool(changed)


def _holds(file: Path, data: bytes) -> bool:
    return file.is_file() and file.read_bytes() == data


def _install_record() -> dict[str, Any]:
    """What the installer noted of its source (PEP 610). A checkout that is run in place has none."""
    installed = distributions(name="playgoblin", path=[str(PACKAGE.parent)])
    return dict(json.loads(next((found.read_text("direct_url.json") for found in installed), None) or "{}"))


def _clone(source: dict[str, Any]) -> Path | None:
    """The clone that this runs in or was installed from, unless that has changed since."""
    folder = Path(url2pathname(urlsplit(source["url"]).path)) if "dir_info" in source else ROOT
    is_same = (folder / ".git").exists() and all(
        (folder / name).is_file() and filecmp.cmp(folder / name, path, shallow=False)
        for name, path in _source_files().items()
    )
    return folder if is_same else None


def _source_files() -> dict[str, Path]:
    """All that pip needs to build the package, by its path in a checkout."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    bundled = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    tops = {PACKAGE.name: PACKAGE} | {name: ROOT / name for name in bundled}
    return {
        (name / path.relative_to(top)).as_posix(): path for name, top in tops.items() for path in _files(top)
    }


def _files(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
        return
    for child in path.iterdir():
        if child.name not in _NOT_SOURCE:
            yield from _files(child)


def _zipped(files: dict[str, Path]) -> bytes:
    """With no dates, so that the same files give the same bytes."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name].read_bytes(), zipfile.ZIP_DEFLATED)
    return data.getvalue()
