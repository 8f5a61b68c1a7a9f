"""A game's clone in a benchmark's work folder, which is edited and compared. The game is only read."""

import argparse
import shutil
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.journal import Result
from benchmarks.nights import confirmed_in, play_night
from playgoblin.protocol.differences import read_differences
from playgoblin.protocol.files import RUNS, find_run_folders


def parser_for(
    description: str | None, games: str = "each is in a git repository"
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description,
        epilog="Results are appended to a JSON-lines file in --work, from which a later call carries on. "
        "The games take turns. Further flags go to `goblin run`.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("games", nargs="+", help=games)
    parser.add_argument("--work", type=Path, required=True, help="benchmarks may share it, one at a time")
    return parser


def git(folder: Path, *words: object) -> str:
    command = ["git", "-C", str(folder), *map(str, words)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if done.returncode:
        raise SystemExit(f"{' '.join(command)}: {done.stderr}")
    return done.stdout.strip()


class Clone:
    def __init__(self, game: str, work: Path, flags: Sequence[str], purpose: str = "clone") -> None:
        self.game, self._flags = Path(game).resolve(), flags
        self.name = self.game.name
        self.home = work.resolve() / self.name
        self._root = self.home / purpose
        self.folder = self._root / git(self.game, "rev-parse", "--show-prefix")
        self.head = git(self.game, "rev-parse", "HEAD")

    def check_out(self, commit: str = "") -> Path:
        """Undoes every edit."""
        if not self._root.is_dir():
            top = git(self.game, "rev-parse", "--show-toplevel")
            git(self.game, "clone", "--shared", "--no-checkout", top, self._root)
        git(self._root, "checkout", "--force", "--detach", commit or self.head)
        return self.folder

    def play(self, name: str, *flags: object) -> Result:
        shutil.rmtree(out := self.home / name, ignore_errors=True)
        return play_night(self.folder, out, *flags, *self._flags)

    def night(self, seed: int = 1, commit: str = "") -> Path:
        """A default night of the unchanged game, which is played once."""
        name = f"night-{commit or self.head[:7]}-{seed}"
        if not (self.home / name / "findings.json").is_file():
            self.check_out(commit)
            self.play(name, "--seed", seed)
        return self.home / name

    def compare(self, name: str, ref: str, *flags: object) -> Result:
        """What `--changed` says of the files as they are now."""
        began = time.monotonic()
        try:
            report = self.play(name, "--changed", ref, "--seed", 2, *flags)
        except SystemExit as failure:
            return {"differences": [], "not_compared": str(failure)[-500:], "seconds": 0, "wall_s": 0}
        wall_s = round(time.monotonic() - began, 1)
        found = filter(None, map(read_differences, find_run_folders([self.home / name / RUNS])))
        compared = next(found, None)
        return {
            "differences": report.get("differences") or [],
            "not_compared": compared.not_compared if compared else "the night did not compare",
            "seconds": compared.seconds if compared else 0,
            "lines_not_run": compared.lines_not_run if compared else [],
            "new_findings": [found["title"] for found in confirmed_in(report) if found["status"] == "new"],
            "wall_s": wall_s,
        }


def told(result: Result) -> str:
    """The first three differences, or why there are none."""
    lines = [
        f"    {difference['sentence']} ({place_of(difference)}; after {len(difference['steps'])} steps)"
        for difference in result["differences"][:3]
    ]
    if result["not_compared"]:
        lines.append(f"    not compared: {result['not_compared']}")
    return "".join(f"\n{line}" for line in lines)


def place_of(difference: Result) -> str:
    cause = difference["cause"]
    return f"{cause['file']}:{cause.get('line')}" if cause else "no cause"
