"""Tells the statements that get something from the network, by the engine's calls and signals for it."""

import re
from functools import cached_property

from playgoblin.project.godot.tracing.expressions import chains, text_of
from playgoblin.project.godot.tracing.scripts import Line, Scripts

_SIGNALS = ("request_completed", "connection_failed", "connected_to_server", "server_disconnected")
_METHODS = (
    "connect_to_url connect_to_host create_client set_dest_address resolve_hostname request request_raw "
    "resolve_hostname_addresses get_resolve_item_status get_resolve_item_address get_http_client_status "
    "get_status get_ready_state get_connection_status get_close_code get_close_reason get_response_code "
    "has_response read_response_body_chunk get_packet put_packet send send_text put_data rpc rpc_id"
)


class Network:
    def __init__(self, scripts: Scripts) -> None:
        self._scripts = scripts

    def touches(self, line: Line) -> bool:
        return self.calls(line) or self.takes_an_answer(line)

    def calls(self, line: Line) -> bool:
        calls = (
            step for chain in chains(line.words, nested=True) for step in chain if step.arguments is not None
        )
        return _names_a_signal(line) or any(
            step.name in _METHODS.split() and not self._scripts.defining(step.name) for step in calls
        )

    def takes_an_answer(self, line: Line) -> bool:
        function = line.function
        waits = (own for own in function.lines[: line.index + 1] if "await" in own.words)
        return any(map(_names_a_signal, (*line.around(), *waits))) or any(
            (script, function.name) in self._handlers for script in ("", function.script)
        )

    @cached_property
    def _handlers(self) -> set[tuple[str, str]]:
        """By script and name. One that a scene connects has no script."""
        signals = "|".join(_SIGNALS)
        in_code = re.compile(
            rf"""\b(?:{signals})(?:\.connect\(|["'],)\s*(?:Callable\(self, *&?"|self\.)?(\w+)"""
        )
        in_scene = re.compile(rf'^\[connection signal="(?:{signals})".* method="(\w+)"', re.M)
        return {
            *(
                (script, name)
                for script, text in self._scripts.texts.items()
                for name in in_code.findall(text)
            ),
            *(("", name) for text in self._scripts.scene_texts() for name in in_scene.findall(text)),
        }


def _names_a_signal(line: Line) -> bool:
    return any(text_of(word) in _SIGNALS for word in line.words)
