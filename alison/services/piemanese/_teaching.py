"""What speakers have taught: pairs of webspeak and English, kept as notes."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from alison.engines.piemanese.tokens import Pair, words_of
from alison.errors import AlisonError
from alison.services.app import Scope, Service
from alison.services.archive import Archive, UnknownAuthorError
from alison.services.notes import NOBODY, Note, Notes
from alison.store import guilds
from alison.store.records import NO_GUILD, Author, Channel, Message, bare_name_id, name_id
from alison.text import clean, fold

COG = "piemanese"
LONGEST_PAIR = 1000
MOST_PAIRS = 10_000

_PAIR = "pair:"
_HEADERS = {"source", "piemanese", "webspeak"}


def _key(source: str) -> str:
    return f"{_PAIR}{-name_id(' '.join(words_of(source))):x}"


def _ids(speaker: Author | None) -> list[int]:
    """A member also speaks the dialect that was taught under their user name before they were known."""
    return [NOBODY] if speaker is None else [*dict.fromkeys([bare_name_id(speaker.username), speaker.id])]


def _checked(source: str, english: str) -> Pair:
    """The pair as it may be stored. The error completes a sentence that begins with "The" or a line's number."""
    if max(len(source), len(english)) > LONGEST_PAIR:
        raise AlisonError(f"text is over {LONGEST_PAIR:,} characters long; teach a sentence at a time.")
    pair = (" ".join(clean(source).split()), " ".join(clean(english).split()))
    for side, text in zip(("source", "English"), pair, strict=True):
        if not words_of(text):
            raise AlisonError(f"{side} has no word that I can keep; links, code and spoilers do not count.")
    return pair


def withheld(pairs: Sequence[Pair]) -> int:
    """How many of the taught words will not be translated, because their English adds a slur or an obscenity."""
    from alison.engines.piemanese import dialect, lists

    rude = (pair for pair in pairs if lists.is_rude(pair[1]))
    return sum(not lists.is_decent(*link) for pair in rude for link in dialect.align(*pair))


def read_pairs(path: Path) -> list[Pair]:
    """The pairs in a file of `source<TAB>english` lines."""
    from alison.importers.files import File, lines

    try:
        pairs = list(_rows(lines(File(path, 0, 0, lambda: path.open("rb")).chunks())))
    except AlisonError as error:
        raise AlisonError(f"{path} {error}") from error
    if pairs and pairs[0][0].lower() in _HEADERS and pairs[0][1].lower() == "english":
        del pairs[0]
    if not pairs:
        raise AlisonError(f"{path} holds no pairs; write one on each line, with a tab before the English.")
    return pairs


def _rows(lines: Iterator[str]) -> Iterator[Pair]:
    for number, line in enumerate(lines, 1):
        cells = [_unquoted(cell.strip()) for cell in line.strip().split("\t") if cell.strip()]
        if not any(cells) or (len(cells) == 1 and line.startswith("#")):
            continue
        if len(cells) != 2:
            raise AlisonError(f"needs two columns in line {number:,}; write the source, a tab, then the English.")
        if number > 2 * MOST_PAIRS:
            raise AlisonError(f"is too long; a speaker can have {MOST_PAIRS:,} pairs.")
        try:
            yield _checked(*cells)
        except AlisonError as error:
            raise AlisonError(f"cannot be taught: in line {number:,} the {error}") from error


def _unquoted(cell: str) -> str:
    """A spreadsheet puts some cells in quotes, and doubles the quotes inside them."""
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', "")
    return cell[1:-1].replace('""', '"') if quoted else cell


class Teaching(Service):
    """Each pair belongs to one speaker in one guild. A speaker of None is the whole guild."""

    async def speaker(self, guild_id: int, who: str) -> Author:
        """The author with this name or id, who need not have written anything."""
        if not (who := who.strip()):
            raise AlisonError("The speaker's name is empty; give a name or an id.")
        try:
            return await self.app[Archive].author(guild_id, who)
        except UnknownAuthorError:
            is_id = who.isascii() and who.isdigit() and len(who) < 20 and 0 < int(who) < 2**63
            return Author(int(who), who, who) if is_id else Author.named(who)

    async def teach(
        self,
        guild_id: int,
        speaker: Author | None,
        pairs: Sequence[Pair],
        origin: Message | None = None,
        channel_name: str = "",
    ) -> list[Pair]:
        """Keep pairs, replacing those with the same source, and return what was kept.

        Pairs that come from a message serve only that message's audience, and are deleted with it.
        """
        try:
            checked = [_checked(*pair) for pair in pairs]
        except AlisonError as error:
            raise AlisonError(f"The {error}") from error
        place = (origin.channel_id, origin.thread_id, origin.id, origin.author_id) if origin else ()
        batch = {(key := _key(pair[0])): Note(key, pair, _ids(speaker)[-1], *place) for pair in checked}
        if len(batch.keys() | {note.key for note in await self._notes(Scope(guild_id, None), speaker)}) > MOST_PAIRS:
            raise AlisonError(f"A speaker can have {MOST_PAIRS:,} pairs; remove some first.")
        await self.app[Notes].put(guild_id, COG, *batch.values())
        if origin:
            async with self.store.write() as db:
                # A note is used only where its channel is known.
                await guilds.save_channels(db, guild_id, [Channel(origin.channel_id, channel_name)])
        return [note.value for note in batch.values()]

    async def pairs(self, scope: Scope, speaker: Author | None) -> list[Pair]:
        """What was taught for the speaker and may be used in the scope, oldest first."""
        return [*{note.key: (note.value[0], note.value[1]) for note in await self._notes(scope, speaker)}.values()]

    async def everything(self, scope: Scope) -> list[Note]:
        """Every speaker's pairs that may be used in the scope."""
        return await self.app[Notes].find(scope, COG, prefix=_PAIR)

    async def find(self, scope: Scope, speaker: Author | None, source: str) -> Pair:
        """The pair with this source, or the one whose source was cut to this to fit a list of choices."""
        pairs = await self.pairs(scope, speaker)
        found = [pair for pair in pairs if words_of(pair[0]) == words_of(source)]
        found = found or [
            pair for pair in pairs if len(source) > 40 and fold(pair[0]).startswith(fold(source).rstrip("…"))
        ]
        if not found:
            raise AlisonError("Nothing was taught with that source; check it against the list.")
        return found[0]

    async def remove(self, guild_id: int, speaker: Author | None, source: str) -> None:
        """Delete the pair with this source."""
        for member_id in _ids(speaker):
            await self.app[Notes].remove(guild_id, COG, member_id, [_key(source)])

    async def _notes(self, scope: Scope, speaker: Author | None) -> list[Note]:
        if scope.guild_id == NO_GUILD:
            return []
        return await self.app[Notes].find(scope, COG, members=_ids(speaker), prefix=_PAIR)
