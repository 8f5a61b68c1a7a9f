"""Stops `run` and `report` at seeded points, and prints what each left.

The arguments are kill or fill, and a folder. Each command is a fork of this process, which starts sooner.
"""

import json
import os
import random
import shutil
import sys
import tempfile
import traceback
from itertools import count
from pathlib import Path

from playgoblin.analysis.findings.stored import read_report
from playgoblin.cli import main
from tests.helpers import RECORDINGS, ROOT
from tests.night.stopping import game

POINTS = {"report": 30, "run": 20}
CHANGES = ("os.mkdir", "os.rename", "os.remove", "os.rmdir")
WAY, DISK = sys.argv[1], Path(sys.argv[2])
OUT, FILLER = DISK / "out", DISK / "filler"
OWN = Path(tempfile.mkdtemp())


def goblin(*words, at_change=0, at_line=0, room=0, temporary=OWN):
    """Returns the exit code, what was printed, and how many changes to files it came to."""
    if (child := os.fork()) == 0:
        os.setsid()
        how = f"kill {os.getpid()}" if WAY == "kill" else f"fill {FILLER} {room}"
        os.environ.update(STOP_AT_LINE=str(at_line), STOP_HOW=how)
        tempfile.tempdir, changes = str(temporary), count(1)
        with (OWN / "printed").open("w") as printed:
            os.dup2(printed.fileno(), 1), os.dup2(printed.fileno(), 2)

        def on_event(name, args):
            is_change = name in CHANGES or (name == "open" and args[2] & (os.O_WRONLY | os.O_RDWR))
            if is_change and str(OUT) in str(args[0]) and next(changes) == at_change:
                game.stop(how)

        sys.addaudithook(on_event)
        sys.argv, code = ["goblin", *map(str, words), "--out", str(OUT)], 1
        try:
            main()
        except SystemExit as ending:
            code = ending.code
        except BaseException:
            traceback.print_exc()
        (OWN / "changes").write_text(str(next(changes) - 1))
        sys.stderr.flush()
        os._exit(code)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return code, (OWN / "printed").read_text()


def fresh_folder():
    shutil.rmtree(OUT, ignore_errors=True)
    shutil.copytree(OWN / "before", OUT)


def state():
    report = read_report(OUT)
    return {
        "findings": {finding.id: finding.type for finding in report.everything},
        "tapes": sorted(name for name, folder in report.tapes.items() if (folder / "events.jsonl").is_file()),
        "page_is_whole": (OUT / "report.html").read_text(encoding="utf-8").rstrip().endswith("</html>"),
    }


def trials():
    program = OWN / "game"
    program.write_text(f"#!/bin/sh\nexec '{sys.executable}' -S '{game.__file__}' \"$@\"\n")
    program.chmod(0o755)
    commands = {
        "report": ["report", RECORDINGS / "caves"],
        "run": ["run", program, "--wander", "--headless", "--runs", 1, "--proof-minutes", 0],
    }
    shutil.copytree(ROOT / "fixtures" / "released" / "0.2.0", OWN / "before")
    rng = random.Random(WAY)
    for name, words in commands.items():
        fresh_folder()
        before = state()
        code, printed = goblin(*words)
        assert code == 0, printed
        changes = range(1, int((OWN / "changes").read_text()) + 1)
        in_play = POINTS[name] // 2 if name == "run" else 0
        points = [{"at_change": number} for number in rng.sample(changes, POINTS[name] - in_play)]
        for point in points + [{"at_line": rng.randint(1, 203)} for _ in range(in_play)]:
            fresh_folder()
            room = rng.choice([0, rng.randrange(50_000), rng.randrange(2_000_000)])
            code, printed = goblin(*words, **point, room=room, temporary=rng.choice([OWN, DISK]))
            stopped = state()
            FILLER.unlink(missing_ok=True)
            runs = ["report", OUT / "runs"]
            yield (
                point
                | {"command": name, "code": code, "printed": printed, "before": before}
                | {
                    "stopped": stopped,
                    "next_code": goblin(*runs)[0],
                    "next": state(),
                    "leftovers": [path.name for path in OUT.glob(".playgoblin-*")],
                }
            )


if __name__ == "__main__":
    for module in ("night.night", "report.terminal"):
        __import__(f"playgoblin.{module}")
    print(json.dumps(list(trials())))
    shutil.rmtree(OWN)
