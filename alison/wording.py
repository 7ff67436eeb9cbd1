"""Small turns of phrase that every front end needs."""


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun: "1 message", "2,048 messages"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def gauge(share: float, width: int = 12) -> str:
    """A bar that is filled to `share`, from 0 to 1."""
    filled = round(min(max(share, 0), 1) * width)
    return "█" * filled + "░" * (width - filled)
