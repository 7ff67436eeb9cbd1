"""Every setting that shapes an imitation."""

from dataclasses import dataclass

MAX_CHARACTERS = 1500
MAX_WORDS = 200
MAX_ABOUT_WORDS = 20
# A message of this many words is never repeated.
QUOTE_WORDS = 4
# From this many words on, no more than this share may be one run from one message.
NEAR_COPY_WORDS = 8
NEAR_COPY_SHARE = 0.8
# With fewer different messages than this, a voice must say something new or nothing.
ENOUGH_MESSAGES = 5


@dataclass(frozen=True, slots=True)
class Style:
    """How a walk moves from one message to another."""

    context: int = 2
    """The words that two messages share where the walk crosses between them."""
    shortest_context: int = 1
    """How far a spliced walk may back off where `context` finds no crossing."""
    run: int = 14
    """A spliced walk looks for another crossing while more words than this lie ahead."""
    classic: bool = False
    """Draw again at every word, count every copy of a message, and keep whatever comes out."""

    def __post_init__(self) -> None:
        if not 1 <= self.shortest_context <= self.context or self.run < QUOTE_WORDS:
            raise ValueError(f"A style needs 1 <= shortest_context <= context, and a run of {QUOTE_WORDS} or more.")


DEFAULT = Style()
CLASSIC = Style(context=1, classic=True)
