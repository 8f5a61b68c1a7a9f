"""`goblin mcp`."""

from importlib.util import find_spec

from playgoblin.errors import GoblinError


def mcp() -> None:
    """Serve PlayGoblin's tools to a coding agent, on standard input and output."""
    if find_spec("mcp") is None:
        raise GoblinError("this needs the mcp extra: in PlayGoblin's folder, run pip install '.[mcp]'")
    from playgoblin.mcp.server import serve

    serve()
