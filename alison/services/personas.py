"""Personas, and the names that files gave without a Discord id."""

from alison.errors import AlisonError
from alison.services.app import Service
from alison.services.consent import Consents, starting_times
from alison.services.models import Models
from alison.store import authors, changes, imports, removal
from alison.store.imports import Voice
from alison.store.records import Author, Match, Selection, bare_name_id
from alison.text import fold


class Personas(Service):
    """For admins, who see every name whatever its audience."""

    async def listing(self, guild_id: int) -> list[Voice]:
        """Personas first, then imported names, each by how much they wrote."""
        async with self.store.read() as db:
            found = await imports.voices(db, guild_id)
        return sorted(found, key=lambda voice: (not voice.persona, -voice.messages, voice.author.username))

    async def names(self, guild_id: int, start: str) -> list[str]:
        """Some of the names that begin so."""
        async with self.store.read() as db:
            return [each.username for each in await authors.unattached(db, Selection(guild_id), start, 25)]

    async def find(self, guild_id: int, name: str) -> Voice:
        """The persona or imported name that is called so, with or without its #1234."""
        async with self.store.read() as db:
            named = [each for each in await authors.by_name_ids(db, guild_id, [bare_name_id(name)]) if each.id < 0]
            found = [each for each in named if fold(each.username) == fold(name)] or named
            if len(found) > 1:
                raise AlisonError(f"Several authors are called {name}; give one in full, as in {found[0].username}.")
            voices = await imports.voices(db, guild_id, found[0].id) if found else []
        if not voices:
            raise AlisonError(f"There is no persona or imported name {name}; look it up in the list.")
        return voices[0]

    async def delete(self, guild_id: int, author: Author) -> int:
        """Erase a persona's or imported name's messages, and count them. Unlike a purge, it can be imported again."""
        await self.app.writer.flush()
        async with self.store.write() as db:
            count = await removal.remove_matching(db, guild_id, Match(author_id=author.id), for_good=False)
        self.app[Models].withdraw(guild_id, [author.id])
        await self.store.scrub()
        return count

    async def attach(self, guild_id: int, author: Author, member: Author) -> int:
        """Make a name's messages a member's own, in later imports too, and count them."""
        if member.id <= 0:
            raise AlisonError(f"{member.name} is no Discord member; give a member's id.")
        await self.app.writer.flush()
        async with self.store.write() as db:
            if await self.app[Consents].refusing(guild_id, [author.id], strict=False):
                raise AlisonError("A member of that name has opted out, so that text stays out of use.")
            await self.app[Consents].require(guild_id, member.id)
            named = {(guild_id, member.id): member}
            since = (await starting_times(db, named))[guild_id, member.id]
            await authors.save(db, named, rename=False)
            count = await imports.attach(db, guild_id, author.id, member.id, since)
            await removal.drop_silent_authors(db, guild_id)
            await changes.reset(db, guild_id)
            # Such a model would not be found when the member is forgotten.
            self.app[Models].withdraw(guild_id, [author.id])
        return count
