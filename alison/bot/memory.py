"""Keeps a process that builds and drops voices for years near the memory that it really uses."""

import asyncio
import ctypes
import gc
import sys

_M_ARENA_MAX = -8
_SECONDS_BETWEEN_TRIMS = 10

_libc = ctypes.CDLL(None) if sys.platform == "linux" else None
_GLIBC = _libc if hasattr(_libc, "malloc_trim") else None


def share_one_heap() -> None:
    """Call before any thread starts. With a heap to each, what one build freed is of no use to the next."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def settle() -> None:
    """What is loaded by now lives for ever; collecting it again and again would stall answers."""
    gc.freeze()
    gc.set_threshold(20_000)


async def keep_trimming() -> None:
    """Give the gaps in the heap back to the system, which glibc by itself never does."""
    while _GLIBC:
        await asyncio.sleep(_SECONDS_BETWEEN_TRIMS)
        await asyncio.to_thread(_GLIBC.malloc_trim, 0)
