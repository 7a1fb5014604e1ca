"""The MCP server."""

import sys
from contextlib import redirect_stdout

from mcmason.service.front import FrontMason

__all__ = ["serve_stdio"]


def serve_stdio(mason: FrontMason) -> None:
    """Answer one client on stdin and stdout, until it hangs up and its jobs have ended."""
    with redirect_stdout(sys.stderr):
        from mcmason.mcp.sdk import Server  # the SDK takes over a second to import

    Server(mason).run("stdio")
