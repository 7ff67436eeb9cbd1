"""Bringing the store into line with a channel's history, and letting old messages expire."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from alison.services.app import Service
from alison.services.learning import Learning
from alison.store import Connection, changes, history, removal
from alison.store.records import Author, Match, Message


class History(Service):
    """The store's side of a backfill."""

    async def version(self, guild_id: int) -> int:
        """Taken before a page is fetched: only what was stored by then can be missed in it."""
        await self.app.writer.settle(guild_id)
        async with self.store.read() as db:
            return (await changes.state(db, guild_id)).version

    async def stored(self, guild_id: int, place: tuple[int, int | None], ids: range, version: int) -> dict[int, str]:
        """The texts, by id, that were stored by `version` from this stretch of a channel or thread."""
        async with self.store.read() as db:
            return await history.between(db, guild_id, *place, ids, version)

    async def newest(self, guild_id: int, before: int) -> int:
        """The id of the guild's last stored message below `before`, or 0."""
        async with self.store.read() as db:
            return await history.newest(db, guild_id, before)

    async def threads(self, guild_id: int, channel_id: int, after: int) -> set[int]:
        """The channel's threads that have a stored message with an id above `after`."""
        async with self.store.read() as db:
            return await history.threads(db, guild_id, channel_id, after)

    async def take(
        self, guild_id: int, new: Sequence[Message], names: Mapping[int, Author], gone: Collection[int]
    ) -> Counter[str]:
        """Learn a page's messages and remove those that it lacks. The tally is `Learning.learn_history`'s."""
        learning = self.app[Learning]
        if gone:
            learning.hear_deletion(guild_id, gone)
        await self.app.writer.settle(guild_id)
        tally = Counter({"removed": len(gone)})
        if new:
            async with self.store.write() as db:
                tally += await learning.learn_history(db, guild_id, new, names)
        return tally

    def expire(self, guild_id: int) -> None:
        """Remove the messages that are older than the guild's retention period."""
        self.app.writer.put(guild_id, self._store_expiries, guild_id, removes=True)

    async def _store_expiries(self, db: Connection, guild_ids: Sequence[int]) -> None:
        for guild_id in guild_ids:
            if since := self.app.settings.kept_since(guild_id):
                await removal.remove_matching(db, guild_id, Match(before=since), for_good=False)
