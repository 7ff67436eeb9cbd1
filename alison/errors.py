"""Expected failures. Their text is written for the person who asked."""


class AlisonError(Exception):
    """One sentence that names the cause and the remedy."""


class BusyError(AlisonError):
    """The database cannot be written just now."""
