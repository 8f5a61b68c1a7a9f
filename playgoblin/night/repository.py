"""Sets a repository up for nights: its workflow, and the folders that git is to ignore."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from playgoblin.bundled import NIGHTLY_WORKFLOW
from playgoblin.engines.build_setup import BuildSetup, setup_of
from playgoblin.engines.git import root_of
from playgoblin.errors import GoblinError
from playgoblin.night.action_source import COPY, published_action, write_copy
from playgoblin.protocol.files import write_whole

WORKFLOW = Path(".github", "workflows", "playgoblin.yml")
IGNORED = ("playgoblin-report/", "playgoblin-compare/", "playgoblin-demo/", "PlayGoblinRuns/")

_PLACEHOLDER = "OWNER/playgoblin@main"
_CHECKS = f"      - uses: {_PLACEHOLDER}\n        id:"
_PLAYS = f"      - uses: {_PLACEHOLDER}\n        if:"
_IS_DUE = "steps.check.outputs.due == 'true'"
# The checkout that follows would leave this one's files as pointers, were they not fetched from LFS here.
_BRINGS_COPY = f"""\
      # This copy of PlayGoblin is in the repository. `goblin setup` brings it up to date.
      - uses: actions/checkout@v5
        with: {{sparse-checkout: {COPY.removeprefix("./")}, lfs: true, persist-credentials: false}}
"""


@dataclass(frozen=True)
class Prepared:
    engine: str
    written: list[str]
    to_do: list[str]
    copied: str
    """The folder of the Action's copy, if that was written or brought up to date."""


def set_up(given: Path, action: str | None, build: str | None, built: Path | None) -> Prepared:
    """Changes nothing that is there already, but for an earlier copy of the Action."""
    if not (folder := given.resolve()).is_dir():
        raise GoblinError(f"{given} is not a folder")
    if (root := root_of(folder)) is None:
        raise GoblinError(f"{given} is not in a git repository; run `git init` first")
    if action and not re.fullmatch(r"copy|[\w.-]+/[\w./-]+@[\w./-]+", action):
        raise GoblinError("--action is OWNER/NAME@REF, or copy")
    # A repository that has a copy keeps to it.
    wants_copy = action == "copy" or (not action and (root / COPY).is_dir())
    action = COPY if wants_copy else action or published_action() or COPY
    game, file = setup_of(folder), root / WORKFLOW
    if not (played := (folder / built).resolve() if built else game.played).is_relative_to(root):
        raise GoblinError("--built must lie inside the repository")
    if game.needs_own_runner and not (build and built):
        raise GoblinError(f"a {game.engine} game must be built each night: give --build and --built")
    home, inside = (path.relative_to(root).as_posix() for path in (folder, played))
    text, written, to_do = _workflow(game, home, inside, action, build or game.build), [], []
    old = file.read_text(encoding="utf-8-sig", errors="replace") if file.exists() else text
    if old != text:
        if action != COPY or f"uses: {COPY}" not in old:
            raise GoblinError(
                f"{WORKFLOW.as_posix()} is there already, and differs; delete it to have it written anew"
            )
        to_do.append(f"{WORKFLOW.as_posix()} differs, and was kept; delete it to have it written anew.")
    copied = COPY if action == COPY and write_copy(root) else ""
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file, text.encode())
        written.append(WORKFLOW.as_posix())
    if action != COPY:
        to_do.append(f"It runs {action}. If that is private, delete the workflow and use --action copy.")
    if game.needs_own_runner:
        to_do.append("Add a self-hosted runner that has the engine, and run `goblin install`.")
    to_do.append("Commit and push. The first night can also be started by hand, under Actions.")
    return Prepared(game.engine, written + _ignore(root / ".gitignore"), to_do, copied)


def _workflow(game: BuildSetup, folder: str, played: str, action: str, build: str) -> str:
    if "${{" in folder + played:
        raise GoblinError("a workflow cannot name a folder with ${{ in its name")
    text = NIGHTLY_WORKFLOW.read_text(encoding="utf-8").partition("name:")[2]
    heading = f"# Plays this {game.engine} game each night. {game.remark}".rstrip()
    text = f"{heading}\nname:{text}"
    text = text.replace("mode: night\n", f"mode: night\n          game: {_quoted(played)}\n")
    if build:
        step = f"      - name: Build\n        if: {_IS_DUE}\n        working-directory: {_quoted(folder)}\n"
        text = text.replace(_PLAYS, f"{step}        run: {_quoted(build)}\n{_PLAYS}")
    if game.needs_own_runner:  # Its minutes cost nothing, and a build takes many.
        text = re.sub(r"ubuntu-latest\n *timeout-minutes: \d+", "self-hosted", text)
    if action == COPY:
        text = text.replace(_CHECKS, _BRINGS_COPY + _CHECKS)
    return text.replace(_PLACEHOLDER, action)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _ignore(file: Path) -> list[str]:
    old = file.read_bytes() if file.is_file() else b""
    listed, newline = old.decode("utf-8-sig", "replace").split(), b"\r\n" if b"\r\n" in old else b"\n"
    if not (missing := [name.encode() for name in IGNORED if name not in listed]):
        return []
    if old and not old.endswith(b"\n"):
        old += newline
    write_whole(file, old + newline.join([*missing, b""]))
    return [file.name]
