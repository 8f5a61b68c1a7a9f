"""What import-linter cannot see of the package's layout."""

import ast
import re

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


SYNTAX_OF_SOURCE = re.compile(
    r"(?<![a-z])(?:\\b)?(?:func |extends|class_name|onready|preload|sourceMappingURL)"
    r"|load\S{0,16}\\\(|\^\\\[(?:ext_resource|sub_resource|node|connection)|(?:Ext|Sub)Resource"
)
TEXT_OF_SCRIPTS = {"script_sources", "words_between", "source_of"}
"""What the model offers of its scripts' raw text."""


def readings_of_source(source):
    """Patterns that spell a piece of a game's syntax, and uses of the model's raw text.

    It cannot see a pattern that is made up at run time, or a search for a plain word.
    """
    nodes = list(ast.walk(ast.parse(source)))
    calls = (node for node in nodes if isinstance(node, ast.Call) and node.args)
    patterns = (call.args[0] for call in calls if ast.unparse(call.func).startswith("re."))
    pieces = (
        str(part.value) for found in patterns for part in ast.walk(found) if isinstance(part, ast.Constant)
    )
    attributes = (node.attr for node in nodes if isinstance(node, ast.Attribute))
    return [*filter(SYNTAX_OF_SOURCE.search, pieces), *TEXT_OF_SCRIPTS.intersection(attributes)]


@pytest.mark.parametrize(
    "source",
    [
        r're.findall(r"\bfunc (_on_\w+)", text)',
        r're.compile(rf"^extends +{base}")',
        r're.compile(r"^\[ext_resource .*")',
        r're.compile(r"\b(?:pre)?load\(")',
        "game.model.script_sources.items()",
    ],
)
def test_a_reading_of_source_is_noticed(source):
    assert readings_of_source(source)


def test_only_the_project_reads_source():
    outside = [path for path in PACKAGE.rglob("*.py") if PACKAGE / "project" not in path.parents]
    found = {path.relative_to(PACKAGE): readings_of_source(path.read_text("utf-8")) for path in outside}
    assert found
    assert {file: readings for file, readings in found.items() if readings} == {}
