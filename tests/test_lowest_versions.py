"""The lowest version that pyproject.toml allows of each library, all at once."""

import sys
import tomllib

import pytest

from tests.cli.test_packaging import call
from tests.helpers import ROOT

NEEDING_PROGRAMS = (
    "tests/github/test_interruptions.py",
    "tests/mcp/test_mcp.py::test_the_tools_that_play_nothing",
    "tests/project/web/test_outline.py",
    "tests/engines/web/test_web.py::test_the_clean_twin_gives_nothing",
)
"""These use the libraries that the other tests do not: PyGithub, the MCP SDK, tree-sitter and Playwright."""

SCHEMA = "tests/protocol/test_protocol.py::test_the_published_schema_is_the_generated_one"
"""Older releases of msgspec list a schema's alternatives in another order."""


@pytest.mark.long
def test_the_tests_pass(tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    declared = (*project["dependencies"], *extras["mcp"], *extras["web"])
    lowest = [library.replace(">=", "==") for library in declared]
    assert all("==" in library for library in lowest)
    call(sys.executable, "-m", "venv", tmp_path / "venv")
    python = tmp_path / "venv" / "bin" / "python"
    tools = ("pytest", "jsonschema", "pyyaml")
    call(python, "-m", "pip", "install", "--prefer-binary", "--editable", ROOT, *lowest, *tools)
    call(python, "-m", "pytest", "-q", "-m", "not programs and not long", "--deselect", SCHEMA, cwd=ROOT)
    call(python, "-m", "pytest", "-q", *NEEDING_PROGRAMS, cwd=ROOT)
