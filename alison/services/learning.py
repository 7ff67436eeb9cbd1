"""Storing what members write, and removing it when they do."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from alison.services.app import App, Service
from alison.services.consent import NEVER, UNASKED, starting_times
from alison.services.models import Models
from alison.services.settings import OPT_IN
from alison.store import Connection, authors, changes, guilds, messages, removal
from alison.store.records import PERSONAS, Author, Channel, Match, Message, name_id
from alison.text import clean, is_command

Named = Mapping[tuple[int, int], Author]


class Learning(Service):
    """The only way into the table of messages."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.enabled: set[int] = set()
        self._prefix = app.config.prefix

    async def load(self) -> None:
        """Read which channels are enabled."""
        async with self.store.read() as db:
            self.enabled = await guilds.enabled_channels(db)

    async def channels(self, guild_id: int) -> list[Channel]:
        """The channels that are learned from, or that stored text came from."""
        async with self.store.read() as db:
            return await guilds.channels_of(db, guild_id)

    async def enable(self, guild_id: int, channel_id: int, name: str, enabled: bool, since: int | None = None) -> None:
        """Start or stop learning in a channel, from the message with the id `since`. What is stored stays."""
        channel = Channel(channel_id, name, enabled=enabled, since=since)
        async with self.store.write() as db:
            await guilds.save_channels(db, guild_id, [channel], ["name", "enabled", "since"])
        (self.enabled.add if enabled else self.enabled.discard)(channel_id)

    async def share(self, guild_id: int, channel_id: int, name: str, shared: bool) -> None:
        """Let a channel's text shape answers in the whole guild, or stop that."""
        async with self.store.write() as db:
            await guilds.save_channels(db, guild_id, [Channel(channel_id, name, shared=shared)], ["shared"])

    def learnable(self, content: str) -> str:
        """What may be kept of a message: nothing, if it is a command."""
        return "" if is_command(content, self._prefix) else clean(content)

    def hear(self, message: Message, author: Author) -> None:
        """Queue a new message, whose text has been through `learnable`."""
        if message.text and message.channel_id in self.enabled:
            self.app.writer.put(message.guild_id, self._store_heard, (message, author))

    def hear_edit(self, message: Message, author: Author) -> None:
        """Replace a stored message's text. An edit never adds a message that was not stored."""
        self.app.writer.put(message.guild_id, self._store_edits, (message, author), removes=True)

    def hear_deletion(self, guild_id: int, message_ids: Collection[int]) -> None:
        """Remove deleted messages."""
        self.app.writer.put(guild_id, self._store_deletions, (guild_id, message_ids), removes=True)

    def hear_channel_deletion(self, guild_id: int, channel_id: int) -> None:
        """Remove a deleted channel or thread."""
        self.enabled.discard(channel_id)
        self.app.writer.put(guild_id, self._store_channel_deletions, (guild_id, channel_id), removes=True)

    async def learn_history(
        self, db: Connection, guild_id: int, batch: Sequence[Message], names: Mapping[int, Author]
    ) -> Counter[str]:
        """Store a guild's older messages, from a file or a backfill, inside the caller's transaction.

        Their text has been through `learnable`, and their channels are saved by the caller. The result counts
        each message once: as "learned", as "duplicate", or under the reason why it was skipped.
        """
        await changes.advance(db, [guild_id])
        named = {(guild_id, each): names[each] for each in {message.author_id for message in batch}}
        tally: Counter[str] = Counter()
        willing = await self._willing(db, batch, named)
        tally["opted out"] = len(batch) - len(willing)
        kept = await self._never_removed(db, guild_id, willing)
        tally["deleted or purged"] = len(willing) - len(kept)
        if since := self.app.settings.kept_since(guild_id):
            fresh = [message for message in kept if message.time is None or message.time >= since]
            tally["expired"], kept = len(kept) - len(fresh), fresh
        tally["learned"] = await self._add(db, kept, named, rename=False)
        tally["duplicate"] = len(kept) - tally["learned"]
        return +tally

    async def _willing(
        self, db: Connection, batch: Sequence[Message], named: Named, *, new: bool = False
    ) -> Sequence[Message]:
        times = await starting_times(db, named)
        ask_first = {guild_id for guild_id, _ in named if self.app.settings.get(guild_id, OPT_IN)}
        if not ask_first and max(times.values(), default=0) <= 0:
            return batch

        def allowed(message: Message) -> bool:
            since = times[message.guild_id, message.author_id]
            if since == UNASKED:
                return message.guild_id not in ask_first or message.channel_id == PERSONAS
            # A new message is later than any opt-in, whatever this computer's clock says.
            return since != NEVER and (new or (message.time or 0) >= since)

        return list(filter(allowed, batch))

    async def _never_removed(self, db: Connection, guild_id: int, batch: Sequence[Message]) -> Sequence[Message]:
        channel_ids = {None} | {message.channel_id for message in batch} | {message.thread_id for message in batch}
        author_ids = {None} | {message.author_id for message in batch}
        for match, made in await removal.past_purges(db, guild_id):
            if match.channel_id in channel_ids and match.author_id in author_ids:
                batch = [message for message in batch if (message.time or 0) > made or not match.covers(message)]
        if not await removal.has_buried(db, guild_id):
            return batch
        marks = [(message.id, name_id(message.text)) for message in batch]
        buried = await removal.buried(db, guild_id, [mark for pair in marks for mark in pair])
        return [message for message, pair in zip(batch, marks, strict=True) if buried.isdisjoint(pair)]

    async def _add(self, db: Connection, batch: Sequence[Message], named: Named, *, rename: bool) -> int:
        writers = {(message.guild_id, message.author_id) for message in batch}
        await authors.save(db, {key: named[key] for key in writers}, rename=rename)
        return await messages.add(db, batch)

    async def _store_heard(self, db: Connection, heard: Sequence[tuple[Message, Author]], *, new: bool = True) -> int:
        named = {(message.guild_id, author.id): author for message, author in heard}
        batch = await self._willing(db, [message for message, _ in heard], named, new=new)
        return await self._add(db, batch, named, rename=True)

    async def _store_edits(self, db: Connection, edits: Sequence[tuple[Message, Author]]) -> None:
        for message, author in edits:
            old = await messages.get(db, message.guild_id, message.id)
            if old and old.text == message.text:
                continue
            await removal.remove_ids(db, message.guild_id, [message.id])
            relearn = old and message.text and message.channel_id in self.enabled
            if old and not (relearn and await self._store_heard(db, [(message, author)], new=False)):
                await removal.bury(db, message.guild_id, [message.id])

    async def _store_deletions(self, db: Connection, deletions: Sequence[tuple[int, Collection[int]]]) -> None:
        for guild_id in {guild_id for guild_id, _ in deletions}:
            ids = {each for guild, message_ids in deletions if guild == guild_id for each in message_ids}
            await removal.remove_ids(db, guild_id, ids)
            await removal.bury(db, guild_id, ids)

    async def _store_channel_deletions(self, db: Connection, deletions: Sequence[tuple[int, int]]) -> None:
        for guild_id, channel_id in deletions:
            await removal.remove_matching(db, guild_id, Match(channel_id=channel_id))
            await guilds.drop_channel(db, guild_id, channel_id)
            self.app[Models].withdraw(guild_id, channel_id=channel_id)
