"""Obeys the pilot over loopback, in lockstep."""

import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgspec
from playwright.sync_api import Error

from playgoblin.engines.web.recorder import Recorder
from playgoblin.errors import GoblinError
from playgoblin.protocol import messages as link
from playgoblin.protocol.events import Input

SUPPORTED = (
    "step",
    "end",
    "bodies",
    "follow",
    "screen",
    "picture",
    "film",
    "show",
    "hand_over",
    "event",
    "targets",
    "bindings",
    "variables",
    "find",
    "flush",
    "typing",
)
_MOVE_KEYS = ("W", "A", "S", "D")
_USUAL_KEYS = ("Space", "Enter", "E", "Z", "X")


def obey(game: Recorder, port: int, token: str, prelude: Callable[[], None]) -> str:
    """Returns why the run ended."""
    with socket.create_connection(("127.0.0.1", port)) as peer, peer.makefile("rb") as lines:
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        supports = frozenset([*SUPPORTED, "touch"] if game.tab.is_phone else SUPPORTED)
        if game.is_compared:
            supports |= {"changes"}
        with suppress(ConnectionError):
            peer.sendall(msgspec.json.encode(link.Hello(token, supports)) + b"\n")
            prelude()
            peer.sendall(msgspec.json.encode(_state(game)) + b"\n")
            for request in map(link.read_request, lines):
                if isinstance(request, link.End | link.HandOver):
                    return request.reason if isinstance(request, link.End) else _hand_over(game)
                peer.sendall(msgspec.json.encode(_answer(game, request)) + b"\n")
    return "stopped"


def _answer(game: Recorder, request: link.Request[Any] | None) -> msgspec.Struct:
    player = game.player
    match request:
        case link.Step(frames, hold, look, pointer, queued, skipped):
            game.apply(Input(0, hold, look, pointer, queued, skipped))
            game.run_until(game.frame + frames)
            return _state(game)
        case link.GetBodies():
            return link.Bodies([] if game.tab.is_phone else player.bodies())  # A phone has no keys to try.
        case link.Follow():
            is_found = player.follow(game.frame, request)
            return link.Followed(player.found, _state(game)) if is_found else link.Followed()
        case link.GetTargets():
            return link.Targets(game.tab.ask("targets") + player.others())
        case link.GetBindings():
            return _bindings(game.tab.scripts.keys)
        case link.GetVariables(names):
            return link.Reading(game.read_variables(names))
        case link.GetChanges() if game.is_compared:
            return game.read_changes()
        case link.Find(word):
            return _matches(game, word)
        case link.Flush():
            game.flush()
        case link.GetScreen():
            aim, size = game.aim(), game.tab.size
            return link.Screen(
                size=(size["width"], size["height"]),
                buttons=game.tab.ask("buttons"),
                texts=[text for _, text, _ in game.tab.ask("texts")],
                painted=game.tab.ask("paintedWords"),
                look=game.tab.ask("look") if game.player.place is None else "",
                aimed_at=aim["path"] if aim and not aim["behind_dialog"] else "",
            )
        case link.TakePicture():
            return link.Saved(game.take_picture())
        case link.FilmFrame():
            game.pictures.film(game.frame)
        case link.Show():
            game.keeps_pace = True
        case link.LogEvent(kind, detail, pos, data):
            game.write_any(kind, detail, pos or None, msgspec.json.decode(data))
        case _:
            return link.Done("an unknown request")
    return link.Done()


def _matches(game: Recorder, word: str) -> link.Matches:
    found = game.tab.ask("find", [word, list(game.hands.pointer)])
    for match in found["matches"]:
        match["pos"] = game.player.in_metres(match["pos"])[0] if match.get("pos") else None
    return msgspec.convert(found, link.Matches)


def _bindings(named: list[str]) -> link.Bindings:
    """A page declares none, so the keys that its code names stand in."""
    keys = [*(key for key in named if key not in _MOVE_KEYS), *_USUAL_KEYS]
    return link.Bindings([link.Binding(key, [f"key:{key}"], key not in named) for key in dict.fromkeys(keys)])


def _state(game: Recorder) -> link.State:
    status, place = game.status, game.player.place
    player = link.Pose(place, grounded=game.player.grounded) if place else None
    return link.State(
        game.frame,
        game.t,
        game.scene,
        game.loads,
        captured=status.captured,
        focus=status.focus,
        player=player,
        blocks=game.take_untold_blocks(),
    )


def _hand_over(game: Recorder) -> str:
    game.apply(Input(0))
    with suppress(Error, GoblinError):  # The window was closed, or the person went on to other pages.
        game.tab.ask("handOver")
    return "stopped"
