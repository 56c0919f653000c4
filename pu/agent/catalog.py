"""An earlier name of `pu.agent.mcp.tool_list`, kept for the programs that import it."""

from pu.agent.mcp.tool_list import TOOLS

__all__ = ["TOOLS"]
