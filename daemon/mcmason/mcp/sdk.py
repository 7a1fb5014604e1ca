"""The only module that knows the MCP SDK."""

import inspect
import logging
import math
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, redirect_stdout
from difflib import get_close_matches
from importlib.metadata import version
from typing import Any

import anyio
from anyio.streams.memory import MemoryObjectReceiveStream
from mcp.server.mcpserver import Context, MCPServer
from mcp.types import CallToolResult, InputRequiredResult, TextContent, ToolAnnotations

from mcmason.errors import InputError, MasonError
from mcmason.mcp.tools import CHANGING, INSTRUCTIONS, LOOKING, Tools
from mcmason.service import Progress
from mcmason.service.front import FrontMason

logger = logging.getLogger(__name__)


class Server(MCPServer[None]):
    def __init__(self, mason: FrontMason) -> None:
        super().__init__(
            "mcmason",
            instructions=INSTRUCTIONS,
            version=version("mcmason"),
            log_level=None,
            lifespan=_prints_to_stderr,
        )
        self._mason = mason
        self._arguments: dict[str, list[str]] = {}
        for method in (*CHANGING, *LOOKING):
            self._offer(method)

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        """The SDK drops arguments that it does not know, so a misspelt `dry_run` would build."""
        known = self._arguments.get(name)
        if known and (unknown := next((each for each in arguments if each not in known), None)) is not None:
            close = get_close_matches(unknown.lower(), known, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"It takes: {', '.join(known)}."
            return _failure(InputError(f"{name} has no argument {unknown[:60]!r}.", hint))
        return await super().call_tool(name, arguments, context)

    def _offer(self, method: Callable[..., Any]) -> None:
        async def tool(context: Context[None, Any], **arguments: Any) -> Any:
            return await self._run(method, context, arguments)

        # The SDK reads the schema from the signature: the method's, with the context for `self`.
        signature = inspect.signature(method)
        _, *parameters = signature.parameters.values()
        context = inspect.Parameter("context", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=Context)
        vars(tool)["__signature__"] = signature.replace(parameters=[context, *parameters])
        tool.__name__, looks = method.__name__, method in LOOKING
        self._arguments[method.__name__] = [each.name for each in parameters]
        self.add_tool(
            tool,
            description=inspect.getdoc(method),
            annotations=ToolAnnotations(
                read_only_hint=looks,
                destructive_hint=not looks and method is not Tools.cancel,
                open_world_hint=False,
            ),
            structured_output=True,
        )

    async def _run(
        self, method: Callable[..., Any], context: Context[None, Any], arguments: dict[str, Any]
    ) -> Any:
        client = context.session.client_params
        # Unbounded, so that a slow or departed client can neither stall nor break a job.
        sender, receiver = anyio.create_memory_object_stream[Progress](math.inf)

        def tell(progress: Progress) -> None:
            anyio.from_thread.run_sync(sender.send_nowait, progress)

        def work() -> Any:
            try:
                mason = self._mason.on_behalf_of(client.client_info.name if client else "unknown")
                return method(Tools(mason, tell), **arguments)
            except MasonError as error:
                return _failure(error)
            except Exception as error:  # its text could hold anything, so it stays in the log
                logger.exception("%s met a bug", method.__name__)
                hint = "This is a bug in mcmason; its log has the details. Check `history` before retrying."
                return _failure(MasonError(f"Unexpected {type(error).__name__}.", hint))

        with receiver:
            async with anyio.create_task_group() as group:
                group.start_soon(_relay, receiver, context)
                with sender:
                    result = await anyio.to_thread.run_sync(work)
        return result


async def _relay(updates: MemoryObjectReceiveStream[Progress], context: Context[None, Any]) -> None:
    percent = -1.0
    async for progress in updates:
        # The protocol wants every value above the last, also when only the step has changed.
        percent = round(max(progress.fraction * 99, percent + 0.001), 3)
        await context.report_progress(percent, 100, f"job {progress.job}: {progress.step}")


def _failure(error: MasonError) -> CallToolResult:
    text = f"{error.kind}: {error.message}" + (f"\nHint: {error.hint}" if error.hint else "")
    return CallToolResult(content=[TextContent(type="text", text=text)], is_error=True)


@asynccontextmanager
async def _prints_to_stderr(_: object) -> AsyncIterator[None]:
    """The SDK diverts the descriptor, but what `print` had buffered would reach the client at exit."""
    with redirect_stdout(sys.stderr):
        yield
