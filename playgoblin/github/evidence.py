"""Commits clips, pictures and tapes to a branch that holds nothing else."""

import base64
import io
import json
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec
from msgspec import Struct

from playgoblin.analysis.findings.model import SCHEMA, Finding
from playgoblin.analysis.findings.stored import FINDINGS, Report, picture_of
from playgoblin.errors import GoblinError
from playgoblin.github.api import Api, RefusedError
from playgoblin.github.body import Links
from playgoblin.protocol.files import CLIP, EVENTS, STILL
from playgoblin.protocol.secrets import Scrubber

SIGN = ".playgoblin-evidence"
MAX_BYTES = 10 << 20


class _Object(Struct):
    sha: str


class _Ref(Struct):
    object: _Object


class _Commit(_Object):
    tree: _Object


class _Entry(Struct):
    path: str


class _Tree(_Object):
    tree: list[_Entry]


class _Repository(Struct):
    html_url: str


def upload(api: Api, branch: str, findings: Sequence[Finding], report: Report) -> dict[str, Links]:
    """Commits the clips and tapes.

    Links name that commit and not the branch, so they never show anything else.
    """
    files = {finding.id: _files(finding, report) for finding in findings}
    if not any(files.values()):
        return {}
    head = _head(api, branch)
    entries: list[dict[str, str]] = [{"path": SIGN, "content": "Evidence for PlayGoblin's issues.\n"}]
    for name, data in (file for by_role in files.values() for file in by_role.values()):
        blob = {"content": base64.b64encode(data).decode(), "encoding": "base64"}
        entries.append({"path": name, "sha": api.send("POST", "/git/blobs", blob, _Object).sha})
    listing: dict[str, Any] = {"tree": [entry | {"mode": "100644", "type": "blob"} for entry in entries]}
    tree = api.send("POST", "/git/trees", listing | ({"base_tree": head.tree.sha} if head else {}), _Object)
    made = {"message": "Add evidence", "tree": tree.sha, "parents": [head.sha] if head else []}
    commit = api.send("POST", "/git/commits", made, _Object).sha
    if head:
        api.send("PATCH", f"/git/refs/heads/{quote(branch)}", {"sha": commit}, _Ref)
    else:
        api.create(
            "/git/refs", {"ref": f"refs/heads/{branch}", "sha": commit}, _Ref, lambda: _ref(api, branch)
        )
    root = f"{api.get('', _Repository).html_url}/blob/{commit}"
    return {
        finding: Links(**{role: f"{root}/{name}?raw=true" for role, (name, _) in by_role.items()})
        for finding, by_role in files.items()
    }


def _ref(api: Api, branch: str) -> _Ref | None:
    try:
        return api.get(f"/git/ref/heads/{quote(branch)}", _Ref)
    except RefusedError as error:
        if error.status != 404:
            raise
        return None


def _head(api: Api, branch: str) -> _Commit | None:
    if (ref := _ref(api, branch)) is None:
        return None
    commit = api.get(f"/git/commits/{ref.object.sha}", _Commit)
    if all(entry.path != SIGN for entry in api.get(f"/git/trees/{commit.tree.sha}", _Tree).tree):
        raise GoblinError(f"the branch {branch} was not made by PlayGoblin; name a new one for the evidence")
    return commit


def _files(finding: Finding, report: Report) -> dict[str, tuple[str, bytes]]:
    files = {}
    if (picture := picture_of(finding, report, moving=True)) and picture.stat().st_size <= MAX_BYTES:
        files["picture"] = (f"{finding.id}/picture{picture.suffix.lower()}", picture.read_bytes())
    if finding.replay and (folder := report.tapes.get(finding.replay.folder)):
        files["tape"] = (f"{finding.id}/tape.zip", _tape(finding, finding.replay.folder, folder))
    return {role: file for role, file in files.items() if len(file[1]) <= MAX_BYTES}


def _tape(finding: Finding, name: str, folder: Path) -> bytes:
    """Zips a tape with a report of this one finding, which is all that `goblin replay` needs."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        document = {"schema": SCHEMA, "findings": [msgspec.to_builtins(finding)]}
        archive.writestr(FINDINGS, json.dumps(document))
        for path in sorted(folder.rglob("*")):
            inside = f"{name}/{path.relative_to(folder).as_posix()}"
            if path == folder / EVENTS and not path.is_symlink():
                archive.writestr(inside, b"\n".join(map(Scrubber().event, path.read_bytes().split(b"\n"))))
            elif path.is_file() and not path.is_symlink() and path.name not in (CLIP, STILL):
                archive.writestr(inside, path.read_bytes())
    return buffer.getvalue()
