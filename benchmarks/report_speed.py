"""Times `goblin report` on 80 hours of play against a bare `json.loads` pass over the same files.

Each is the processor time of a fresh process, start-up included, and the best of its rounds. A first night
writes into an empty folder, and a second replaces the report of other runs. Needs Linux or macOS.
"""

import argparse
import compileall
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from PIL import Image

import playgoblin
from benchmarks.report_inputs import GENERATED, Writer, copy_runs
from playgoblin.analysis.findings.folders import analyze_folders
from playgoblin.config import Config
from playgoblin.protocol.files import find_run_folders
from playgoblin.report.render import write_report

RECORDED = "recorded"
BARE_PASS = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("events.jsonl"):
    with path.open(encoding="utf-8") as file:
        for line in file:
            json.loads(line)
"""
# A child's peak memory starts at its parent's, so a small process stands between.
MEASURE = """
import resource, subprocess, sys
subprocess.run([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


class Cost(NamedTuple):
    seconds: float
    mib: float


def measure(*arguments: str | Path) -> Cost:
    return Cost(*map(float, subprocess.check_output([sys.executable, "-c", MEASURE, *arguments]).split()))


def measure_nights(write: Writer, share: float, rounds: int) -> tuple[list[Cost], int]:
    """Returns the costs of the bare pass, the first night and the second, and the number of findings."""
    with tempfile.TemporaryDirectory() as scratch:
        first, second, out = (Path(scratch, name) for name in ("first", "second", "report"))
        write(first, share, 1)
        write(second, share, 2)
        rows = []
        for _ in range(rounds):
            shutil.rmtree(out, ignore_errors=True)
            nights = [measure("-m", "playgoblin", "report", runs, "--out", out) for runs in (first, second)]
            rows.append([measure("-c", BARE_PASS, first), *nights])
        findings = len(json.loads((out / "findings.json").read_bytes())["findings"])
    return [min(column) for column in zip(*rows, strict=True)], findings


def compare(name: str, write: Writer, rounds: int) -> None:
    (_, *tenths), _ = measure_nights(write, 0.1, rounds)
    (bare, *wholes), findings = measure_nights(write, 1, rounds)
    print(f"{name}: {findings:,} findings; the bare pass takes {bare.seconds:.2f} s")
    for night, tenth, whole in zip(("first", "second"), tenths, wholes, strict=True):
        print(
            f"  {night} night: {whole.seconds:.2f} s, {whole.seconds / bare.seconds:.2f} times that, "
            f"{whole.mib:.0f} MiB, {whole.seconds / tenth.seconds:.1f} times a tenth of the input",
            flush=True,
        )


def count_decodes(sources: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as out, patch.object(Image, "open", wraps=Image.open) as opened:
        write_report(analyze_folders(sources, Config()), Path(out))
    counts = Counter(call.args[0] for call in opened.call_args_list)
    print(f"pictures: {len(counts)} decoded, at most {max(counts.values(), default=0)} time each")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "runs", nargs="*", type=Path, help="recorded runs of 4.8 minutes, to be copied 1,000 times"
    )
    parser.add_argument("--only", action="append", choices=[*GENERATED, RECORDED], help="just this input")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    sources = find_run_folders(arguments.runs)
    writers = GENERATED | ({RECORDED: partial(copy_runs, sources=sources)} if sources else {})
    compileall.compile_dir(Path(playgoblin.__file__).parent, quiet=1)  # As pip does when it installs.
    for name, write in writers.items():
        if name in (arguments.only or writers):
            compare(name, write, arguments.rounds)
    if sources:
        count_decodes(sources)


if __name__ == "__main__":
    main()
