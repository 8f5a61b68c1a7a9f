"""Builds the toy program, and gives `goblin` its commands in this process, which saves a second each."""

import io
import json
import shlex
import signal
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pytest

from playgoblin.cli import main
from tests.playing import Night


def build(folder, words=""):
    """Returns the program of a build with those of yard.py's words. Its notes are beside it."""
    folder.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, Path(__file__).with_name("writer.py"), folder / "notes.txt", words]
    program = folder / "yard.sh"
    program.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    program.chmod(0o755)
    return program


def answer(*args, code=0):
    """What the command prints with --json, once it has exited with that code."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}
    printed, notes = io.StringIO(), io.StringIO()
    try:
        with (
            patch("sys.argv", ["goblin", *map(str, args), "--json"]),
            redirect_stdout(printed),
            redirect_stderr(notes),
            pytest.raises(SystemExit) as ending,
        ):
            main()
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    assert ending.value.code == code, notes.getvalue() + printed.getvalue()
    return json.loads(printed.getvalue())


def night_of(words, folder, *flags, settings="", runs=1, minutes=1, jobs=1, proof=False, code=0):
    """Plays a build in `folder/game`, with no display, and reports into `folder/out`."""
    program = build(folder / "game", words)
    (folder / "game" / "playgoblin.toml").write_text(settings)
    options = ["--runs", runs, "--minutes", minutes, "--jobs", jobs, "--proof-minutes", 60 if proof else 0]
    report = answer("run", program, "--headless", "--out", folder / "out", *options, *flags, code=code)
    return Night(folder / "out", report)
