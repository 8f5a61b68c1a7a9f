"""Tells whether an error rests on the network, by the engine's calls and signals for it."""

from collections.abc import Iterator
from functools import cached_property

from playgoblin.project.godot.names import Definition
from playgoblin.project.godot.scripts import Function, Statement
from playgoblin.project.godot.signals import code_connections, scene_connections
from playgoblin.project.godot.tracing.conditions import reasons_for, statements_before
from playgoblin.project.godot.tracing.origins import Origins
from playgoblin.project.godot.tracing.program import Program, Stack
from playgoblin.project.godot.tracing.values import Suspect, operands
from playgoblin.project.godot.tracing.wrappers import engines_report
from playgoblin.project.godot.usages import usages_in

_SIGNALS = ("request_completed", "connection_failed", "connected_to_server", "server_disconnected")
_METHODS = (
    "connect_to_url connect_to_host create_client set_dest_address resolve_hostname request request_raw "
    "resolve_hostname_addresses get_resolve_item_status get_resolve_item_address get_http_client_status "
    "get_status get_ready_state get_connection_status get_close_code get_close_reason get_response_code "
    "has_response read_response_body_chunk get_packet put_packet send send_text put_data rpc rpc_id"
)


class Network:
    def __init__(self, program: Program) -> None:
        self._program = program

    def is_called_by(self, statement: Statement) -> bool:
        methods = {call.name for call in statement.calls()}.intersection(_METHODS.split())
        return _names_a_signal(statement) or not all(map(self._program.classes_defining, methods))

    def gave(self, suspects: list[Suspect], stack: Stack) -> bool:
        """Whether it had a say in one of these values, which the top of the stack reads."""
        origins = Origins(self._program, is_wide=True)
        for suspect in suspects:
            origins.follow(suspect, stack[1:])
        is_answer = any(map(self._takes_an_answer, stack))
        return any(
            self.is_called_by(origin) or (is_answer and origin.waits) for origin in origins.statements
        ) or any(map(self._takes_an_answer, [*origins.kept, *origins.given]))

    def led_to(self, report: Stack) -> bool:
        """Whether it had a say in the nearest test before an error that the game logged on purpose."""
        for depth, statement in enumerate(report):
            tests = [reason.test for reason in reasons_for(statement)]
            if tests or engines_report(statement) == "assert":
                tests.append(statement)
                if any(self.is_called_by(test) or self._takes_an_answer(test) for test in tests):
                    return True
                read = [Suspect(test, part) for test in tests for part in operands(test.value, nested=True)]
                return self.gave(read, report[depth:])
        return any(map(self._takes_an_answer, report))

    def _takes_an_answer(self, statement: Statement) -> bool:
        waits = (earlier for earlier in (statement, *statements_before(statement)) if earlier.waits)
        return (
            any(map(_names_a_signal, (*statement.around(), *waits)))
            or statement.function.outermost in self._handlers
        )

    @cached_property
    def _handlers(self) -> set[Function]:
        return {found.member for found in self._connected() if found and isinstance(found.member, Function)}

    def _connected(self) -> Iterator[Definition | None]:
        project, names = self._program.project, self._program.names
        for script in project.scripts(naming=_SIGNALS):
            for connection in code_connections(script):
                if connection.signal in _SIGNALS:
                    yield self._program.definition(connection.handler, connection.statement)
        for scene in project.addresses(".tscn"):
            if any(signal in project.texts[scene] for signal in _SIGNALS):
                for wired in scene_connections(project, scene):
                    if wired.signal in _SIGNALS and (receiver := names.class_at(wired.script)):
                        yield names.member(receiver, wired.method)


def _names_a_signal(statement: Statement) -> bool:
    return any(usage.name in _SIGNALS for usage in usages_in(statement))
