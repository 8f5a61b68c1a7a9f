"""The official client, over standard input and output."""

import asyncio
import base64
import json
import os
import re
import shutil
import sys
import time

import psutil
from mcp import Client, StdioServerParameters, stdio_client

from tests.helpers import GAMES, RECORDINGS, ROOT
from tests.playing import godot, is_gone

ORIGINAL_ARGUMENTS = {
    "playgoblin_status": {"port"},
    "playgoblin_run": {"minutes", "runs", "seed", "out", "port", "config"},
    "playgoblin_report": {"run_dirs", "out", "config"},
    "playgoblin_findings": {"report_dir", "include_unconfirmed"},
    "playgoblin_file_issues": {"repo", "report_dir", "confirm", "label", "include_unconfirmed"},
}


def with_client(folder, talk):
    """The server is started as the plugin starts it."""
    args = json.loads((ROOT / "agent_plugin" / ".mcp.json").read_text())["mcpServers"]["playgoblin"]["args"]
    env = {"GODOT": godot(), "PYTHONPATH": os.environ.get("PYTHONPATH", "")}
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "playgoblin", *args], cwd=folder, env=env
    )

    async def session():
        async with Client(stdio_client(server)) as client:
            await talk(client)

    asyncio.run(session())


async def ask(client, tool, progress=None, **arguments):
    result = await client.call_tool(f"playgoblin_{tool}", arguments, progress_callback=progress)
    assert not result.is_error, result.content
    first, pictures = json.loads(result.content[0].text), result.content[1:]
    # Some clients drop the pictures of a reply that has structured content.
    assert result.structured_content == (None if pictures else first)
    return first, pictures


def test_run_findings_and_verify(tmp_path):
    game = shutil.copytree(GAMES / "caves", tmp_path / "game")
    (game / "playgoblin.toml").write_text('[run]\nargs = ["--faults=filler"]')
    told = []

    async def progress(step, total, message):
        told.append(message)

    async def talk(client):
        played, _ = await ask(client, "run", progress, game="game", minutes=0.4)
        assert played["confirmed"] == 1
        assert len(played["run_dirs"]) == 1
        assert {"Playing: 100%", "Replaying: 100%"} <= set(told)
        listed, (caption, picture) = await ask(client, "findings")
        (finding,) = listed["findings"]
        assert finding["type"] == "placeholder_text"
        assert finding["confidence"] == "high"
        assert finding["id"] in caption.text
        assert base64.b64decode(picture.data)[:2] == b"\xff\xd8"
        again, _ = await ask(client, "report", run_dirs=played["run_dirs"])
        assert again["findings"][0]["replayed"] == "3 of 3"
        assert (await ask(client, "verify"))[0]["still_there"] == 1

    with_client(tmp_path, talk)


def test_a_run_can_be_cancelled(tmp_path):
    async def talk(client):
        is_playing = asyncio.Event()

        async def progress(step, total, message):
            if re.fullmatch(r"Playing: [1-9]\d*%", message):
                is_playing.set()

        call = asyncio.create_task(ask(client, "run", progress, game=str(GAMES / "caves"), minutes=60))
        await asyncio.wait_for(is_playing.wait(), 120)
        assert (await ask(client, "status"))[0]["running"][0]["command"] == "run"
        games = [
            p
            for p in psutil.Process().children(recursive=True)
            if p.name() == "Xvfb" or "--fixed-fps" in p.cmdline()
        ]
        call.cancel()
        deadline = time.monotonic() + 60
        while (await ask(client, "status"))[0]["running"] and time.monotonic() < deadline:
            await asyncio.sleep(0.2)
        assert games
        assert all(map(is_gone, games))
        assert (await ask(client, "findings"))[0]["runs"][0]["end"] == "interrupted"

    with_client(tmp_path, talk)


def test_the_tools_that_play_nothing(tmp_path):
    async def talk(client):
        listed = (await client.list_tools()).tools
        assert not any(tool.output_schema for tool in listed), "a schema would demand structured content"
        tools = {tool.name: set(tool.input_schema["properties"]) for tool in listed}
        assert all(arguments <= tools[name] for name, arguments in ORIGINAL_ARGUMENTS.items())
        report, pictures = await ask(client, "report", run_dirs=[str(RECORDINGS / "keep")])
        assert report["confirmed"] >= 5
        assert pictures
        rehearsed, _ = await ask(client, "file_issues", repo="studio/game")
        assert rehearsed["posted"] is False
        assert rehearsed["log"][0][:10] == "would file"
        for tool, arguments, cause in (
            ("file_issues", {"repo": "studio/game", "confirm": True}, "there is no token"),
            ("compare", {"game": str(GAMES / "gallery"), "baseline": "v1"}, "no saved baseline"),
            ("findings", {"report_dir": "--help"}, "not a report's folder"),
            ("verify", {"report_dir": "--help"}, "not a report's folder"),
        ):
            refused = await client.call_tool(f"playgoblin_{tool}", arguments)
            assert refused.is_error
            assert cause in refused.content[0].text

    with_client(tmp_path, talk)
