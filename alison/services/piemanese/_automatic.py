"""Whose messages are translated without anyone asking."""

from alison.services.app import App, Scope, Service
from alison.services.consent import Consents
from alison.services.notes import Note, Notes
from alison.services.piemanese._teaching import COG
from alison.store import notes

_CHOSEN, _DECLINED = "automatic:chosen", "automatic:declined"


class Automatic(Service):
    """An admin chooses a member, and the member may decline."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._ever_chosen: set[tuple[int, int]] = set()

    async def load(self) -> None:
        """Read who has been chosen, in every guild."""
        async with self.store.read() as db:
            self._ever_chosen |= await notes.holders(db, COG, _CHOSEN)

    async def choose(self, guild_id: int, member_id: int, chosen: bool) -> None:
        """Record an admin's choice."""
        if chosen:
            await self.app[Consents].require(guild_id, member_id)
        await self._mark(guild_id, member_id, _CHOSEN, chosen)
        self._ever_chosen.add((guild_id, member_id))

    async def decline(self, guild_id: int, member_id: int, declined: bool) -> None:
        """Record the member's own choice, which outranks an admin's."""
        await self._mark(guild_id, member_id, _DECLINED, declined)

    async def applies(self, guild_id: int, member_id: int) -> bool:
        """Whether to translate the member's messages. For most members this touches no database."""
        if (guild_id, member_id) not in self._ever_chosen:
            return False
        marks = await self.app[Notes].find(Scope(guild_id, None), COG, members=[member_id], prefix="automatic:")
        return [note.key for note in marks] == [_CHOSEN]

    async def _mark(self, guild_id: int, member_id: int, key: str, present: bool) -> None:
        if present:
            await self.app[Notes].put(guild_id, COG, Note(key, True, member_id))
        else:
            await self.app[Notes].remove(guild_id, COG, member_id, [key])
