"""How long work says where it has got to."""

from collections.abc import Callable

Progress = Callable[[str, float, float], None]
"""Told what is being done, how much of that is done, and of how much; a total of 0 is unknown."""


def quietly(_stage: str, _done: float, _total: float) -> None:
    """Progress that nobody watches."""
