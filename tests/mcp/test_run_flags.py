"""`playgoblin_run` and `goblin run` take the same, and make the same request of it."""

import asyncio
import subprocess
import sys
from dataclasses import replace
from inspect import signature
from typing import get_args

import pytest
from mcp import Client

from playgoblin.cli.playing import run
from playgoblin.errors import GoblinError
from playgoblin.mcp.server import server

RUNS_A_COMMAND = {"summary", "program"}
FOR_A_TERMINAL = {"as_json", "fail_on", "only_new"}
KEYWORDS = {"opening": "start_from", "wall_clock": "time_limit"}
"""Python allows no argument called `from` or `for`."""

FLAGS = {
    KEYWORDS.get(name, name): parameter
    for name, parameter in signature(run).parameters.items()
    if name not in RUNS_A_COMMAND | FOR_A_TERMINAL
}


@pytest.fixture(scope="module")
def arguments():
    tool = next(tool for tool in asyncio.run(server.list_tools()) if tool.name == "playgoblin_run")
    return {
        name: schema.get("anyOf", [schema])[0] for name, schema in tool.input_schema["properties"].items()
    }


@pytest.fixture
def requests(monkeypatch):
    made = []

    def run_night(request, caller):
        made.append(request)
        raise GoblinError("noted")

    monkeypatch.setattr("playgoblin.night.night.run_night", run_night)
    return made


def call_run(given):
    async def call():
        async with Client(server) as client:
            return await client.call_tool("playgoblin_run", given)

    return asyncio.run(call())


def test_each_flag_is_an_argument_with_the_same_bounds(arguments):
    assert set(arguments) == set(FLAGS)
    for name, flag in FLAGS.items():
        _, option = get_args(flag.annotation)
        assert arguments[name].get("minimum") == option.min, name
        assert arguments[name].get("maximum") == option.max, name


@pytest.mark.parametrize("name", FLAGS)
def test_each_argument_sets_the_field_of_its_flag_and_no_other(name, arguments, requests):
    samples = {"string": "other", "integer": 3, "number": 3, "boolean": True, "array": ["other"]}
    usual = {"game": "game", "runs": 1, "minutes": 1}
    call_run(usual)
    call_run(usual | {name: samples[arguments[name]["type"]]})
    plain, changed = requests
    field = FLAGS[name].name
    assert changed != plain
    assert replace(changed, **{field: getattr(plain, field)}) == plain


def test_a_time_limit_is_filled_with_runs(requests):
    call_run({"game": "game", "time_limit": "10m"})
    assert requests[0].launches > 100


def test_flags_that_do_not_go_together_are_refused_with_the_reason():
    refused = call_run({"game": "game", "tape": "run", "wander": True})
    assert refused.is_error
    assert "only one of" in refused.content[0].text


def test_the_server_starts_without_the_heavy_libraries():
    probe = "import sys, playgoblin.mcp.server; print({'numpy', 'github', 'PIL'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "set()"
