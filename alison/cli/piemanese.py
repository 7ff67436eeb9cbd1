"""Translating webspeak, and teaching a speaker's dialect."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from alison.cli import common
from alison.errors import AlisonError
from alison.wording import counted

if TYPE_CHECKING:
    from alison.services.app import App
    from alison.store.records import Author

commands = typer.Typer()

Speaker = Annotated[str | None, typer.Option(metavar="WHO", help="The name or id of the person whose dialect it is.")]


@commands.command()
def translate(
    text: common.Text = None,
    speaker: Speaker = None,
    bold: Annotated[bool, typer.Option("--bold", help="Assume heavy webspeak.")] = False,
    as_json: common.Json = False,
    classic: common.Classic = False,
) -> None:
    """Turn webspeak into English.

    Clean English, other languages, names, numbers, links, code and emoticons are left as they are.
    """
    from alison.services.piemanese import Teaching, Translating

    async def find(app: "App", who: str) -> "Author":
        author = await app[Teaching].speaker(common.guild(), who)
        if not await app[Teaching].pairs(common.scope(), author):
            common.tell(f"Nothing has been taught for {who}, so no dialect of theirs is used; see `alison teach`.")
        return author

    author = None if speaker is None else common.call(lambda app: find(app, speaker))

    def answer(lines: list[str]) -> list[str | dict[str, Any]]:
        found = common.call(
            lambda app: app[Translating].translate(common.scope(), lines, author, bold=bold, classic=classic)
        )
        return [each._asdict() if as_json else each.text for each in found]

    common.answer_lines(text, answer)


@commands.command()
def teach(
    file: Annotated[Path | None, typer.Argument(metavar="FILE", help="Lines of webspeak, a tab, and English.")] = None,
    speaker: Speaker = None,
    everyone: Annotated[bool, typer.Option("--everyone", help="For the whole guild instead of one speaker.")] = False,
    listing: Annotated[bool, typer.Option("--list", help="Print what has been taught, as FILE would hold it.")] = False,
    remove: Annotated[str | None, typer.Option(metavar="SOURCE", help="Delete the pair with this webspeak.")] = None,
) -> None:
    """Teach words or sentences of one speaker's dialect.

    The speaker may be new. `alison translate --speaker WHO` uses the pairs at once.
    """
    from alison.services.piemanese import Teaching, read_pairs, withheld
    from alison.text import plain

    if (speaker is None) != everyone:
        raise AlisonError("Say whose dialect it is, with either --speaker WHO or --everyone.")
    if (file is not None) + listing + (remove is not None) != 1:
        raise AlisonError("Give one of FILE, --list and --remove SOURCE.")

    async def work(app: "App") -> None:
        teaching = app[Teaching]
        author = None if speaker is None else await teaching.speaker(common.guild(), speaker)
        whom = author.name if author else "everyone"
        if file:
            pairs = read_pairs(file.expanduser())
            kept = await teaching.teach(common.guild(), author, pairs)
            common.say(f"Taught {counted(len(kept), 'pair')} for {whom}.")
            if count := withheld(pairs):
                common.tell(f"{counted(count, 'word')} will stay as written: I add no slur or obscenity to a text.")
        elif remove is not None:
            source, _ = await teaching.find(common.scope(), author, remove)
            await teaching.remove(common.guild(), author, source)
            common.say(f"Removed that pair for {whom}.")
        elif pairs := await teaching.pairs(common.scope(), author):
            common.write("".join(f"{plain(source)}\t{plain(english)}\n" for source, english in sorted(pairs)))
        else:
            common.tell(f"Nothing has been taught for {whom}.")

    common.call(work)
