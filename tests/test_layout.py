"""What import-linter cannot see of the package's layout."""

import ast

import pytest

from tests.helpers import ROOT

PACKAGE = ROOT / "playgoblin"
ENGINES = {folder.parent.name for folder in PACKAGE.glob("engines/*/game.py")}


def engines_named_in(source):
    """The strings that are an engine's name, as a comparison, a `match` or a look-up would need."""
    constants = (node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
    return [value for value in constants if isinstance(value, str) and value.casefold() in ENGINES]


def test_a_comparison_with_an_engines_name_is_noticed():
    assert engines_named_in('if target.engine in ("godot", "Unity"): ...') == ["godot", "Unity"]


@pytest.mark.parametrize("part", ["night", "proof", "session", "pilot"])
def test_it_compares_with_no_engines_name(part):
    named = {path.name: engines_named_in(path.read_text("utf-8")) for path in (PACKAGE / part).rglob("*.py")}
    assert named
    assert {file: names for file, names in named.items() if names} == {}
