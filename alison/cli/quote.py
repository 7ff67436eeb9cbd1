"""Quote cards, nicknames and conversations."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from alison.cli import common
from alison.errors import AlisonError

if TYPE_CHECKING:
    from alison.services.app import App
    from alison.store.records import Author

commands = typer.Typer()

_HELP = "An author's name or id, or a demo persona."
Who = Annotated[list[str], typer.Argument(metavar="WHO", help=_HELP)]
Voice = Annotated[str, typer.Argument(help=_HELP)]
About = Annotated[str | None, typer.Option(metavar="WORD", help="Use this word.")]


@commands.command()
def quote(
    who: Who,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to save the card, as a PNG.")],
    about: About = None,
    seed: common.Seed = None,
) -> None:
    """Put an imitation on a quote card, and print its text."""
    import random

    from alison.services.quote import Quote, Quotes

    async def draw(app: "App") -> Quote:
        speaker = await _speaker(app, " ".join(who))
        return await app[Quotes].quote(common.scope(), speaker, about=about, rng=random.Random(seed))

    text, card = common.call(draw)
    common.say(text)
    if card is None:
        raise AlisonError("My fonts lack that script, so no card was saved; use the text instead.")
    save(out, card)


@commands.command()
def nickname(who: Who, seed: common.Seed = None) -> None:
    """Suggest a nickname made from someone's own words."""
    import random

    from alison.services.quote import Quotes

    async def suggest(app: "App") -> str:
        return await app[Quotes].nickname(common.scope(), await _speaker(app, " ".join(who)), random.Random(seed))

    common.say(common.call(suggest))


@commands.command()
def conversation(first: Voice, second: Voice, about: About = None, seed: common.Seed = None) -> None:
    """Let two voices talk, each picking up a word from the other."""
    import random

    from alison.services.quote import Quotes

    async def talk(app: "App") -> list[str]:
        one, other = await _speaker(app, first), await _speaker(app, second)
        lines = await app[Quotes].conversation(common.scope(), one, other, about=about, rng=random.Random(seed))
        return [f"{speaker.name}: {line.text}" for speaker, line in lines]

    common.say(*common.call(talk))


def save(path: Path, image: bytes) -> None:
    """Write a picture. A slip of the hand cannot make it replace a file of another kind."""
    if path.suffix.lower() != ".png":
        raise AlisonError(f"The picture is a PNG; give a name that ends in .png instead of {path}.")
    try:
        path.expanduser().write_bytes(image)
    except OSError as error:
        raise AlisonError(f"Cannot write {path} ({error.strerror}); choose another place.") from error


async def _speaker(app: "App", who: str) -> "Author":
    from alison.services.imitation import Imitation

    return await app[Imitation].speaker(common.scope(), who)
