"""An agent plays a game itself, through the official client."""

import asyncio
import base64
import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from playgoblin.engines.box.scratch import OWNER
from playgoblin.mcp.open_games import MAX_OPEN
from tests.helpers import GAMES
from tests.mcp.test_mcp import ask, with_client
from tests.playing import is_gone, wait_for
from tests.toy_program.commands import build

TOKEN = "hunter2-Zx81Qw93Lm"


async def refusal(client, tool, **arguments):
    result = await client.call_tool(f"playgoblin_{tool}", arguments)
    assert result.is_error
    return result.content[0].text


def launched_by(server):
    """The processes of its games and displays."""
    children = server.children(recursive=True)
    return [child for child in children if not is_gone(child) and OWNER in child.environ()]


@pytest.mark.long
def test_a_shop_is_played_reported_and_verified(tmp_path):
    game = shutil.copytree(GAMES / "shop", tmp_path / "shop")
    with (game / "stats.gd").open("a") as script:
        script.write(f'\n\nvar api_token: String = "{TOKEN}"\n')

    async def talk(client):
        opened, _ = await ask(client, "open", game="shop", config="shop/slips.toml")
        assert "New game" in opened["buttons"]
        assert "interact" in opened["actions"]
        steps = ["click New game", "walk to Merchant", "press interact", "click Buy", "read Stats.gold"]
        played, _ = await ask(client, "act", steps=steps)
        assert "town.tscn" in played["did"][0]
        assert "Stats.gold 100 -> 110" in played["did"][3]
        assert played["did"][4].endswith("110")
        reads = ["Stats.swords + 1", "Stats.gld", "Stats.api_token[0] + Stats.api_token[1]"]
        looked, _ = await ask(client, "look", variables="stats", read=reads)
        assert looked["variables"]["Stats.gold"] == 110
        assert "Stats.api_token" in looked["variables"]
        assert TOKEN not in json.dumps(looked)
        added, misspelt, spelled_out = looked["read"].values()
        assert added == 2
        assert "Stats.gold" in misspelt["error"]
        assert spelled_out != TOKEN[:2]
        closed, _ = await ask(client, "close")
        (finding,) = closed["findings"]
        assert finding["type"] == "broken_rule"
        assert any("Stats.gold: 100 → 110" in change for change in finding["variables_before"])
        assert "not reached" in closed["rules"]["Expected sometimes Stats.boss_dead"]
        again, _ = await ask(client, "report", run_dirs=[closed["report_dir"]])
        assert again["rules"] == closed["rules"]
        assert "not reached" in again["not_checked"]["rule"]
        shop = (game / "shop.gd").read_text()
        (game / "shop.gd").write_text(
            shop.replace('+= PRICE if Stats.has_fault("pays") else -PRICE', "-= PRICE")
        )
        mended, _ = await ask(client, "verify", report_dir=closed["report_dir"])
        assert mended["fixed"] == 1, mended

    with_client(tmp_path, talk)


@pytest.mark.long
def test_a_headless_game_gives_a_picture_and_a_start_for_later(tmp_path):
    shutil.copytree(GAMES / "shop", tmp_path / "shop")

    async def talk(client):
        await ask(client, "open", game="shop")
        await ask(client, "act", steps=["click New game", "reach cave.tscn", "save as cave"])
        shown, (picture,) = await ask(client, "look", picture=True)
        assert "For a step such as click (x, y), multiply by " in shown["picture"]
        assert base64.b64decode(picture.data)[:2] == b"\xff\xd8"
        again, _ = await ask(client, "open", game="shop", start="cave")
        assert again["scene"] == "res://cave.tscn"

    with_client(tmp_path, talk)


def test_steps_fail_take_turns_wait_and_are_cancelled(tmp_path):
    program = str(build(tmp_path / "game"))
    (tmp_path / "game" / "playgoblin.toml").write_text(
        '[run]\nhang_seconds = 1\n[pilot]\nnever_click = ["Credits"]'
    )

    async def talk(client):
        assert "no game is open" in await refusal(client, "look")
        assert "does not exist" in await refusal(client, "open", game="nowhere")
        await ask(client, "open", game=program)
        assert "step 2" in await refusal(client, "act", steps=["click Start", "dance"])
        assert "never_click" in await refusal(client, "act", steps=["click Credits"])

        failed = json.loads(await refusal(client, "act", steps=["press Q", "click Stop within 1", "wait 1"]))
        assert "no effect" in failed["did"][0]
        assert failed["failed_step"] == 2
        assert "“Start”" in failed["why"]
        assert failed["not_taken"] == ["wait 1"]

        both = await asyncio.gather(*(ask(client, "act", steps=["wait 20"] * 5) for _ in range(2)))
        ends = sorted(reply["t"] - failed["t"] for reply, _ in both)
        assert ends == pytest.approx([100, 200], abs=0.2)

        is_waiting = asyncio.Event()

        async def progress(step, total, message):
            is_waiting.set()

        call = asyncio.create_task(ask(client, "act", progress, steps=["wait 99999"] * 50))
        await asyncio.wait_for(is_waiting.wait(), 60)
        call.cancel()
        cut_short, _ = await ask(client, "look")

        (game,) = (process for process in launched_by(psutil.Process()) if process.name() != "Xvfb")
        cpu_s = sum(game.cpu_times()[:2])
        await asyncio.sleep(1.5)  # Longer than its hang_seconds.
        assert sum(game.cpu_times()[:2]) == cpu_s
        assert (await ask(client, "look"))[0]["t"] == cut_short["t"]
        assert "yard" in (await ask(client, "act", steps=["click Start"]))[0]["did"][0]

        for _ in range(MAX_OPEN - 1):
            last, _ = await ask(client, "open", game=program)
        assert f"at most {MAX_OPEN}" in await refusal(client, "open", game=program)
        assert "game_id" in await refusal(client, "look")
        assert (await ask(client, "close", game_id=last["game_id"]))[0]["confirmed"] == 0
        assert len((await ask(client, "status"))[0]["open_games"]) == MAX_OPEN - 1

    with_client(tmp_path, talk)


def serve_one_game(folder, **arguments):
    """Speaks to the server by hand, since the official client ends it in its own way."""
    command = [sys.executable, "-m", "playgoblin", "mcp"]
    server = subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def send(method, params, **number):
        message = {"jsonrpc": "2.0", "method": method, "params": params, **number}
        print(json.dumps(message), file=server.stdin, flush=True)

    def answer(number):
        return next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == number)["result"]

    client = {"name": "test", "version": "1"}
    send("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}, id=1)
    answer(1)
    send("notifications/initialized", {})
    send("tools/call", {"name": "playgoblin_open", "arguments": arguments}, id=2)
    assert not answer(2).get("isError")
    return server, send


def assert_nothing_is_left(server, ending, *, is_hung=False):
    processes = psutil.Process(server.pid).children(recursive=True)
    games = launched_by(psutil.Process(server.pid))
    scratch = Path(games[0].environ()[OWNER])
    for game in games if is_hung else ():
        game.suspend()
    with server:
        if ending != "input":
            server.send_signal(getattr(signal, ending))
            server.wait()
    wait_for(lambda: all(map(is_gone, processes)))
    assert not scratch.exists()


@pytest.mark.parametrize("ending", ["input", "SIGKILL"])
def test_a_game_ends_with_the_server(tmp_path, ending):
    server, send = serve_one_game(tmp_path, game=str(build(tmp_path / "game")))
    send("tools/call", {"name": "playgoblin_act", "arguments": {"steps": ["wait 99999"] * 50}}, id=3)
    time.sleep(0.2)
    assert_nothing_is_left(server, ending, is_hung=ending == "SIGKILL")


@pytest.mark.long
@pytest.mark.parametrize("ending", ["input", "SIGINT", "SIGTERM", "SIGKILL"])
def test_godot_and_its_display_end_with_the_server(tmp_path, ending, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    server, _ = serve_one_game(tmp_path, game=str(GAMES / "shop"), headless=False)
    assert "Xvfb" in [process.name() for process in launched_by(psutil.Process(server.pid))]
    assert_nothing_is_left(server, ending)
