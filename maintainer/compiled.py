"""How kernels are compiled, and how work is spread over threads."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")

_worker = threading.local()


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. A kernel releases the interpreter lock."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def thread_count() -> int:
    """Return the usable cores, or NUMBA_NUM_THREADS where that is set."""
    return int(os.environ.get("NUMBA_NUM_THREADS", numba.config.NUMBA_NUM_THREADS))


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Map in order. Inside another such map it runs in place, for the cores are taken."""
    items = list(items)
    threads = min(thread_count(), len(items))
    if threads < 2 or getattr(_worker, "busy", False):
        return [work(item) for item in items]
    with ThreadPoolExecutor(threads, initializer=setattr, initargs=(_worker, "busy", True)) as pool:
        return list(pool.map(work, items))
