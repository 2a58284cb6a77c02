"""How kernels are compiled, and how work is spread over threads."""

import os
import threading
import zlib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
import platformdirs

_worker = threading.local()


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first use and cache on disk. A kernel releases the interpreter lock."""
    return _cached(function)


def bare_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Make a kernel that allocates nothing, and so need not count references to its arrays.

    Threads that share an array would otherwise queue for its counter at every inner call.
    It may use pieces from other files in its folder: a change to any of them compiles it anew.
    """
    # Numba names a cache after the function, and watches only the function's own file.
    function.__qualname__ += f"_{_source_digest(Path(function.__code__.co_filename).parent):x}"
    return _cached(function, _nrt=False)


def piece[Function: Callable[..., Any]](function: Function, inline: bool = False) -> Function:
    """Make a piece of a kernel. It allocates nothing, and Python cannot call it."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": inline}
    return cast(Function, numba.njit(error_model="numpy", _nrt=False, **options)(function))


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Make a piece that is copied into each caller."""
    return piece(function, inline=True)


@cache
def _source_digest(folder: Path) -> int:
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(folder.glob("*.py"))))


def _cached[Function: Callable[..., Any]](function: Function, **options: bool) -> Function:
    compile_ = numba.njit(cache=True, nogil=True, error_model="numpy", **options)
    try:
        return cast(Function, compile_(function))
    except RuntimeError:  # neither the package's folder nor the home folder is writable
        folder = platformdirs.user_runtime_dir("casebase-maintainer", ensure_exists=True)
        numba.config.CACHE_DIR = os.environ["NUMBA_CACHE_DIR"] = folder
        return cast(Function, compile_(function))


def thread_count() -> int:
    """Return the usable cores, or NUMBA_NUM_THREADS where that is set."""
    return int(os.environ.get("NUMBA_NUM_THREADS", numba.config.NUMBA_NUM_THREADS))


def in_threads[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Map in order. Inside another such map it runs in place, for the cores are taken."""
    items = list(items)
    threads = min(thread_count(), len(items))
    if threads < 2 or getattr(_worker, "busy", False):
        return [work(item) for item in items]
    with ThreadPoolExecutor(threads, initializer=setattr, initargs=(_worker, "busy", True)) as pool:
        return list(pool.map(work, items))
