"""Looking up, counting and exporting what is stored."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime
from typing import Any

import orjson

from alison.errors import AlisonError
from alison.services.app import Service
from alison.store import authors, guilds, messages, notes
from alison.store.messages import Totals
from alison.store.records import NO_GUILD, Author, Message, bare_name_id, name_id
from alison.text import fold


class UnknownAuthorError(AlisonError):
    """Nobody has that name or id."""


class Archive(Service):
    """A guild's stored text, whatever its audience: for the terminal, and for a member's own words."""

    async def totals(self, guild_id: int) -> Totals:
        """Count the guild's messages, reply pairs and authors."""
        await self.app.writer.settle(guild_id)
        async with self.store.read() as db:
            return await messages.totals(db, guild_id)

    async def author(self, guild_id: int, who: str) -> Author:
        """The author with this id, user name or display name."""
        await self.app.writer.settle(guild_id)
        is_id = who.isascii() and who.removeprefix("-").isdigit() and len(who) < 21 and abs(int(who)) < 2**63
        async with self.store.read() as db:
            found = await authors.by_ids(db, guild_id, [int(who)]) if is_id else []
            if not found:
                namesakes = await authors.by_name_ids(db, guild_id, [bare_name_id(who)])
                found = [each for each in namesakes if name_id(each.username) == name_id(who)] or namesakes
                # A member stands for the text that was imported under their name.
                found = [each for each in found if each.id > 0] or found
            if not found:
                found = [each for each in await authors.everyone(db, guild_id) if fold(each.name) == fold(who)]
            # Someone may have notes, such as a taught dialect, and no message.
            named = Author(int(who), who, who) if is_id else Author.named(who)
            if not found and named.id and await notes.stored(db, guild_id, [named.id]):
                return named
        if len(found) > 1:
            ids = ", ".join(str(each.id) for each in found[:5])
            raise AlisonError(f"Several authors are called {who}; give one of their ids instead: {ids}.")
        if not found:
            raise UnknownAuthorError(f"I have no messages from anyone called {who}; check the name.")
        return found[0]

    async def export(self, guild_id: int, author: Author | None = None) -> AsyncIterator[bytes]:
        """JSON Lines, in chunks: one author's messages and notes, or those of everyone who has not opted out."""
        await self.app.writer.flush()
        guild_ids = [guild_id]
        if guild_id == NO_GUILD and author:
            async with self.store.read() as db:
                guild_ids = sorted(await authors.guilds_of(db, author.id, author.username))
        for guild in guild_ids:
            async for chunk in self._export(guild, author):
                yield chunk

    async def _export(self, guild_id: int, author: Author | None) -> AsyncIterator[bytes]:
        ids = [author.id] if author else None
        async with self.store.read() as db:
            people = await authors.by_ids(db, guild_id, ids) if ids else await authors.everyone(db, guild_id)
            names = {each.id: each for each in people}
            places = {each.id: each.name for each in await guilds.channels_of(db, guild_id)}
            after = 0
            while rows := await messages.stored(db, guild_id, ids, after):
                yield b"".join(_line(_entry(Message(*row[2:]), names, places)) for row in rows)
                after = rows[-1][0]
            noted = [author.id, bare_name_id(author.username)] if author else None
            for cog, note in await notes.stored(db, guild_id, noted):
                fields = {name: str(value) for name, value in note._asdict().items() if name.endswith("_id") and value}
                if noted and note.member_id not in noted:
                    # A note on their message is theirs to see; who made it is not.
                    fields.pop("member_id", None)
                yield _line({"cog": cog, "key": note.key, "value": note.value, "guild_id": str(guild_id), **fields})


def _entry(message: Message, names: dict[int, Author], places: dict[int, str]) -> dict[str, Any]:
    author = names.get(message.author_id, Author(message.author_id, "unknown", "unknown"))
    entry = {
        "id": message.id,
        "channel": places.get(message.channel_id),
        "author": author.name,
        "time": None if message.time is None else datetime.fromtimestamp(message.time / 1000, UTC),
        "text": message.text,
        "reply_to": message.reply_to,
        # As strings, because many JSON readers round numbers of this size.
        "message_id": str(message.id),
        "guild_id": str(message.guild_id),
        "channel_id": str(message.channel_id),
        "author_id": str(message.author_id),
    }
    if message.thread_id:
        entry["thread_id"] = str(message.thread_id)
    if author.username != author.name:
        entry["username"] = author.username
    return entry


def _line(entry: dict[str, Any]) -> bytes:
    return orjson.dumps(entry, option=orjson.OPT_APPEND_NEWLINE)
