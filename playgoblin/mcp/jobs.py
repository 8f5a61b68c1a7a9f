"""Runs a tool's job on a thread, so that it can report progress and be cancelled."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from itertools import count
from typing import TypeVar

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from playgoblin.caller import Caller
from playgoblin.errors import GoblinError

T = TypeVar("T")

running: dict[object, dict[str, str]] = {}
"""Each job's command, and its latest word."""


@contextmanager
def as_tool_errors() -> Iterator[None]:
    """Lets the agent read what was wrong. The MCP library hides the message of any other exception."""
    try:
        yield
    except (GoblinError, OSError) as error:
        raise ToolError(f"error: {error}") from None
    except ToolError:
        raise
    except Exception as error:
        logging.getLogger(__name__).exception("A tool failed")
        raise ToolError(f"PlayGoblin itself failed, and not the game: {error!r}") from error


async def call(ctx: Context, command: str, job: Callable[[Caller], T], thread: Executor | None = None) -> T:
    """Runs the job, on that thread or on any. One that is cancelled goes on until it heeds `caller.stop`."""
    loop, steps, status = asyncio.get_running_loop(), count(1), {"command": command, "progress": ""}

    def say(line: str) -> None:
        if line != status["progress"] and not caller.stop.is_set():
            status["progress"] = line
            asyncio.run_coroutine_threadsafe(ctx.report_progress(next(steps), message=line), loop)

    caller: Caller = Caller(say, lambda task, share: say(f"{task}: {share:.0%}"))
    running[future := loop.run_in_executor(thread, job, caller)] = status
    future.add_done_callback(_forget)
    try:
        with as_tool_errors():
            return await asyncio.shield(future)
    finally:
        caller.stop.set()


def _forget(future: "asyncio.Future[T]") -> None:
    del running[future]
    future.exception()  # Nobody awaits a cancelled job, and asyncio would log how it was stopped.
