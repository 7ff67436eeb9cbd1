"""Members' ratings of how confident a sentence sounds."""

from typing import NamedTuple

from alison.errors import AlisonError
from alison.services.app import Scope, Service
from alison.services.consent import Consents, starting_times
from alison.services.notes import Note, Notes
from alison.services.privacy import NOTHING
from alison.store import Connection, confidence, guilds, messages, removal
from alison.store.records import Author, Channel, Message, name_id, now
from alison.text import clean

LONGEST = 300
"""The most characters in a sentence that can be rated."""

GONE = "That sentence has been changed or withdrawn, so it can no longer be rated."

_COG = "confidence"


class Rating(NamedTuple):
    """One member's rating of one sentence."""

    text: str
    value: int
    time: int
    member_id: int
    author_id: int


class Ratings(Service):
    """A rating is a note that hangs on the message it rates, and holds that message's text."""

    async def given(self, scope: Scope) -> list[Rating]:
        """The ratings that may be used in the scope."""
        notes = await self.app[Notes].find(scope, _COG)
        # An author may have agreed to nothing, if the guild has since begun to ask first.
        refusing = await self.app[Consents].refusing(scope.guild_id, {note.source_author_id or 0 for note in notes})
        return [
            Rating(note.value["text"], note.value["rating"], note.value["time"], note.member_id, author_id)
            for note in notes
            if (author_id := note.source_author_id or 0) not in refusing
        ]

    async def learned(self, scope: Scope, message_id: int) -> Message | None:
        """A stored message, if it may be used in the scope."""
        selection = await self.app.select(scope)
        async with self.store.read() as db:
            return await confidence.ratable(db, selection, message_id)

    async def rate(self, scope: Scope, sentence: Message, channel_name: str, member_id: int, value: int) -> list[int]:
        """Record a member's rating, in place of any earlier one, and return all the ratings of that sentence."""
        guild_id, text = sentence.guild_id, clean(sentence.text)
        if not (1 <= value <= 5 and 0 < len(text) <= LONGEST):
            raise AlisonError(f"A rating is 1 to 5, of a sentence of at most {LONGEST} characters.")
        await self.app[Consents].require(guild_id, sentence.author_id)
        await self.app.writer.settle(guild_id)
        async with self.store.write() as db:
            if await _withdrawn(db, sentence._replace(text=text)):
                raise AlisonError(GONE)
            # A note is used only where its channel is known.
            await guilds.save_channels(db, guild_id, [Channel(sentence.channel_id, channel_name)])
        key, kept = f"rating:{-name_id(text):x}", {"text": text, "rating": value, "time": now()}
        source = (sentence.channel_id, sentence.thread_id, sentence.id, sentence.author_id)
        await self.app[Notes].put(guild_id, _COG, Note(key, kept, member_id, *source))
        return [note.value["rating"] for note in await self.app[Notes].find(scope, _COG, key=key)]


async def _withdrawn(db: Connection, sentence: Message) -> bool:
    """Whether a sentence was deleted, purged or opted out after it was scored, so that a button may not restore it."""
    guild_id, time = sentence.guild_id, sentence.time or 0
    (since,) = (await starting_times(db, {(guild_id, sentence.author_id): Author(sentence.author_id, "", "")})).values()
    if time < since or await removal.buried(db, guild_id, [sentence.id, name_id(sentence.text)]):
        return True
    purges = [match for match, made in await removal.past_purges(db, guild_id) if time <= made]
    # A purge's phrase is not kept, so only a message that is still stored is known not to have held it.
    if NOTHING in purges and not await messages.get(db, guild_id, sentence.id):
        return True
    return any(match.covers(sentence) for match in purges)
