"""What cogs keep. Notes follow the same rules as messages: audience, opt-outs, forgetting and export."""

from collections.abc import Collection
from dataclasses import replace

from alison.errors import AlisonError
from alison.services.app import Scope, Service
from alison.services.consent import Consents, OptedOutError
from alison.store import notes
from alison.store.records import NO_GUILD, NOBODY, Note

__all__ = ["NOBODY", "Note", "Notes"]


class Notes(Service):
    """JSON values, each under a guild, a cog, a member and a key."""

    async def put(self, guild_id: int, cog: str, *batch: Note) -> None:
        """Keep notes, replacing any with the same member and key."""
        if guild_id == NO_GUILD:
            raise AlisonError("I keep nothing from direct messages; do this in a server.")
        await self.app.writer.settle(guild_id)
        consents = self.app[Consents]
        async with self.store.write() as db:
            await consents.require(guild_id, *{note.source_author_id or NOBODY for note in batch})
            if await consents.refusing(guild_id, {note.member_id for note in batch}, strict=False):
                raise OptedOutError("I keep nothing for a member who has opted out; `/privacy optin` changes that.")
            await notes.save(db, guild_id, cog, batch)

    async def find(
        self,
        scope: Scope,
        cog: str,
        *,
        members: Collection[int] | None = None,
        key: str | None = None,
        prefix: str = "",
    ) -> list[Note]:
        """The cog's notes that may be used in the scope, oldest first."""
        selection = await self.app.select(scope)
        if members is not None:
            selection = replace(selection, authors=frozenset(members))
        async with self.store.read() as db:
            return await notes.find(db, selection, cog, key, prefix)

    async def get(self, scope: Scope, cog: str, key: str, member_id: int = NOBODY) -> Note | None:
        """One note, if it exists and may be used in the scope."""
        return next(iter(await self.find(scope, cog, members=[member_id], key=key)), None)

    async def remove(self, guild_id: int, cog: str, member_id: int, keys: Collection[str] | None = None) -> int:
        """Delete a member's notes with these keys, or all of them, and count them."""
        async with self.store.write() as db:
            return await notes.remove(db, guild_id, cog, member_id, keys)
