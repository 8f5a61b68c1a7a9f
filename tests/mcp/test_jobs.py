import pytest
from mcp.server.mcpserver.exceptions import ToolError

from playgoblin.mcp.jobs import as_tool_errors


def test_a_fault_of_the_bot_is_named_to_the_agent():
    with pytest.raises(ToolError, match=r"PlayGoblin itself failed.*KeyError\('door'\)"), as_tool_errors():
        raise KeyError("door")
