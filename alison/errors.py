"""Expected failures. Their text is written for the person who asked."""

import traceback


class AlisonError(Exception):
    """One sentence that names the cause and the remedy."""


class BusyError(AlisonError):
    """The database cannot be written just now."""


def describe(error: BaseException) -> str:
    """An unexpected error for the log: a traceback without the exception's own text, which may quote a message."""
    numbers = [f"{name} {getattr(error, name)}" for name in ("status", "code", "errno") if hasattr(error, name)]
    return "".join(traceback.format_tb(error.__traceback__)) + ", ".join([type(error).__name__, *numbers])
