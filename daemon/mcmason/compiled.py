"""The one decorator for per-cell loops: compiled by numba on first call and cached on disk."""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function` when it is first called, so that commands with no cells skip importing numba.

    A kernel may call functions nested inside it, but not other kernels.
    """

    @functools.cache
    def compiled() -> Any:
        import numba

        try:
            return numba.njit(cache=True, nogil=True)(function)
        except RuntimeError:  # no cache folder is writable: compile once per process
            return numba.njit(nogil=True)(function)

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        result: R = compiled()(*args, **kwargs)
        return result

    return call
