import os
import shlex
import shutil
from itertools import count

import pytest

from tests.helpers import ROOT, write_run


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks what needs more than Python. Those go first, so that no core is left with one at the end."""
    sources = {path: path.read_text(encoding="utf-8") for path in {item.path for item in items}}
    for item in items:
        is_outside = item.path.parent.name in ("writers", "github", "stopping", "web")
        if is_outside or any(
            sign in sources[item.path]
            for sign in ("tests.playing", "tests.toy_program", "playwright", "DOTNET_ROOT")
        ):
            item.add_marker("programs")
    items.sort(key=lambda item: not item.get_closest_marker("programs"))


@pytest.fixture(scope="session", autouse=True)
def _import_each_project_once(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    os.environ["XDG_CACHE_HOME"] = str(shared / "cache")  # Or they would push the user's own imports out.
    if real := os.environ.get("GODOT") if os.name == "posix" else None:
        words = map(str, (shutil.which("bash"), ROOT / "tests" / "godot-importing-once", real, shared))
        (base / "godot").write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        (base / "godot").chmod(0o755)
        os.environ["GODOT"] = str(base / "godot")


@pytest.fixture
def run(tmp_path):
    """Writes a run folder with a name of its own."""
    numbers = count(1)
    return lambda events, *args, **kwargs: write_run(
        tmp_path / "runs" / f"r{next(numbers)}", events, *args, **kwargs
    )


@pytest.fixture
def run_of(tmp_path):
    numbers = count(1)
    return lambda toy: toy.as_run(tmp_path / f"r{next(numbers)}")
