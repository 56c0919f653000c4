"""`pu mcp`: serve the archive to an agent."""

from __future__ import annotations

import sys
import time
from argparse import Namespace
from typing import TYPE_CHECKING

from pu.agent.mcp.server import Server
from pu.cli.console import Console, lock_timeout
from pu.cli.parser import Handler

if TYPE_CHECKING:
    from pu.agent.mcp.tools import Tools


def mcp(console: Console, args: Namespace) -> None:
    started = time.time()

    def open_tools() -> Tools:
        from pu.agent.mcp.tools import Tools
        from pu.archive import Archive

        return Tools(lambda: Archive(console.root, timeout=lock_timeout()), started)

    if console.interactive:
        console.remark("This serves MCP on stdin and stdout, for an agent's client to start. See `pu setup --help`.")
    Server(open_tools, sys.stdout.buffer).serve(sys.stdin.buffer)


HANDLERS = {"mcp": Handler(mcp)}
