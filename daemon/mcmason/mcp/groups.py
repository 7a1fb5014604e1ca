"""Which tools there are. To add some, add a `Group`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from mcmason.mcp.changing import ChangingTools
from mcmason.mcp.designing import DesigningTools
from mcmason.mcp.looking import LookingTools
from mcmason.service import Progress
from mcmason.service.front import FrontMason

Method = Callable[..., Any]
"""Blocking, and returns a pydantic model. Its signature and docstring are what the model reads."""


class Group(NamedTuple):
    bind: Callable[[FrontMason, Callable[[Progress], None]], object]
    """Makes the `self` of one call."""
    read_only: tuple[Method, ...] = ()
    harmless: tuple[Method, ...] = ()
    """They write, but take nothing away."""
    destructive: tuple[Method, ...] = ()


_C, _D, _L = ChangingTools, DesigningTools, LookingTools

GROUPS = (
    Group(_C, destructive=(_C.build, _C.patch, _C.replace, _C.undo, _C.redo, _C.reset, _C.remove, _C.job)),
    Group(_L, read_only=(_L.diff, _L.status, _L.history, _L.site)),
    Group(_D, read_only=(_D.view, _D.render, _D.guide), harmless=(_D.select,), destructive=(_D.save,)),
)
