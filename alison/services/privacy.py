"""Opting out, opting in, forgetting and purging."""

import json
from collections.abc import Collection, Mapping, Sequence

from alison.services.app import App, Service
from alison.services.consent import in_force
from alison.services.learning import Learning
from alison.services.models import Models
from alison.services.settings import OPT_IN
from alison.store import Connection, authors, changes, notes, removal
from alison.store.authors import Consent
from alison.store.records import NO_GUILD, Author, Match, bare_name_id, name_id, now
from alison.text import fold

NOTHING = Match(after=0, before=0)
"""Recorded for a purge of single messages, of which only the time may be kept."""


class Privacy(Service):
    """Members' and admins' say over what is stored. Given NO_GUILD, a member's choice covers every guild."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._erased: set[tuple[int, int]] = set()

    async def opt_out(self, guild_id: int, member: Author, nicknames: Collection[str] = ()) -> None:
        """Stop learning from, imitating and scoring a member, and keep their stored text out of every answer."""
        await self._withdraw(guild_id, member, nicknames, erase=False)

    async def forget(self, guild_id: int, member: Author, nicknames: Collection[str] = ()) -> int:
        """Opt a member out, erase their text from the home folder, and count the messages."""
        count = await self._withdraw(guild_id, member, nicknames, erase=True)
        # Scrubbing holds up every guild's writes, so asking again and again must not repeat it.
        if count or (guild_id, member.id) not in self._erased:
            self._erased.discard((guild_id, member.id))
            await self.store.scrub()
            self._erased.add((guild_id, member.id))
        return count

    async def opt_in(self, guild_id: int, member: Author) -> None:
        """Allow a member's words to be used. After an opt-out, that covers later messages only."""
        self._erased = {each for each in self._erased if each[1] != member.id}
        await self.app.writer.flush()
        async with self.store.write() as db:
            for guild in await self._covered(db, guild_id, member):
                earlier = await authors.consents_of(db, guild, member.id)
                choices = {member.id: Consent(guild, member.id, member.id, True, 0, now())}
                for author_id in {choice.author_id for choice in earlier}:
                    (old,) = in_force((choice for choice in earlier if choice.author_id == author_id), guild)
                    since = old.since if old.allowed else now()
                    choices[author_id] = old._replace(guild_id=guild, allowed=True, since=since, chosen=now())
                await authors.save_consents(db, list(choices.values()))
                if not earlier and self.app.settings.get(guild, OPT_IN):
                    # Where members must opt in, text stored before that was asked for is usable again.
                    await changes.reset(db, guild)

    async def count(self, guild_id: int, match: Match, phrase: str | None = None) -> int:
        """How many messages a purge would remove."""
        await self.app.writer.flush()
        if phrase is not None:
            return len(await self._saying(guild_id, match, phrase))
        async with self.store.read() as db:
            return await removal.count_matching(db, guild_id, match)

    async def purge(self, guild_id: int, match: Match, phrase: str | None = None) -> int:
        """Erase the messages that match, and hold the phrase if there is one, so that history cannot restore them."""
        await self.app.writer.flush()
        if phrase is None:
            async with self.store.write() as db:
                count = await removal.remove_matching(db, guild_id, match)
            return await self._purged(guild_id, match, count)
        async with self.store.write() as db:
            for cog, member_id, key, value in await removal.matching_notes(db, guild_id, match):
                if fold(phrase) in fold(json.dumps([key, value], ensure_ascii=False)):
                    await notes.remove(db, guild_id, cog, member_id, [key])
        return await self.purge_messages(guild_id, await self._saying(guild_id, match, phrase))

    async def purge_messages(self, guild_id: int, texts: Mapping[int, str]) -> int:
        """Erase messages, given their texts by id, so that history cannot restore them."""
        await self.app.writer.flush()
        async with self.store.write() as db:
            count = await removal.remove_ids(db, guild_id, texts)
            # Another export of the same chat may give these messages other ids.
            await removal.bury(db, guild_id, {*texts, *map(name_id, texts.values())})
            await removal.drop_silent_authors(db, guild_id)
            await removal.record_purge(db, guild_id, NOTHING)
        return await self._purged(guild_id, Match(), count)

    async def _purged(self, guild_id: int, match: Match, count: int) -> int:
        self.app[Models].withdraw(guild_id, None if match.author_id is None else [match.author_id], match.channel_id)
        await self.store.scrub()
        return count

    def hear_ban(self, guild_id: int, member_id: int) -> None:
        """Remove a banned member's text."""
        self.app.writer.put(guild_id, self._store_bans, (guild_id, member_id), removes=True)

    async def leave(self, guild_id: int) -> None:
        """Remove all that is stored of a guild from which the bot was removed."""
        learning = self.app[Learning]
        self.app.writer.put(guild_id, self._store_departures, guild_id, removes=True)
        self.app.settings.clear(guild_id)
        await self.app.writer.flush()
        await learning.load()
        await self.store.scrub()

    async def _store_bans(self, db: Connection, bans: Sequence[tuple[int, int]]) -> None:
        for guild_id, member_id in bans:
            await removal.remove_matching(db, guild_id, Match(author_id=member_id))
            self.app[Models].withdraw(guild_id, [member_id])

    async def _store_departures(self, db: Connection, guild_ids: Sequence[int]) -> None:
        for guild_id in guild_ids:
            await removal.remove_guild(db, guild_id)
            self.app[Models].withdraw(guild_id)

    async def _saying(self, guild_id: int, match: Match, phrase: str) -> dict[int, str]:
        """The id and text of each matching message that holds the phrase."""
        wanted, after = fold(phrase), 0
        found: dict[int, str] = {}
        async with self.store.read() as db:
            while rows := await removal.matching(db, guild_id, match, after):
                found |= {message_id: text for _, message_id, text in rows if wanted in fold(text)}
                after = rows[-1][0]
        return found

    async def _covered(self, db: Connection, guild_id: int, member: Author) -> list[int]:
        if guild_id != NO_GUILD:
            return [guild_id]
        # NO_GUILD comes last, so that each guild still sees the earlier choice that it inherited.
        return [*(await authors.guilds_of(db, member.id, member.username) - {NO_GUILD}), NO_GUILD]

    async def _withdraw(self, guild_id: int, member: Author, nicknames: Collection[str], *, erase: bool) -> int:
        await self.app.writer.flush()
        count = 0
        async with self.store.write() as db:
            for guild in await self._covered(db, guild_id, member):
                await changes.advance(db, [guild])
                known = await authors.by_ids(db, guild, [member.id])
                names = {name for author in known for name in (author.name, author.username)}
                # Anyone can choose any display name, so it counts only where the member is known to be.
                if guild != NO_GUILD and (known or guild == guild_id):
                    names |= {member.name, *nicknames}
                own = {member.id, bare_name_id(member.username)}
                earlier = {each.author_id: each for each in await authors.consents_of(db, guild, member.id)}
                aliases = own | set(map(bare_name_id, names)) | earlier.keys()
                forgotten = now() if erase else earlier[member.id].forgotten if member.id in earlier else None
                choices = [Consent(guild, alias, member.id, False, now(), now(), forgotten) for alias in aliases]
                await authors.save_consents(db, choices)
                namesakes = aliases | {each.id for each in await authors.by_name_ids(db, guild, aliases) if each.id < 0}
                self.app[Models].withdraw(guild, own | namesakes)
                if erase:
                    count += await removal.remove_authors(db, guild, own, namesakes)
                else:
                    await removal.hide_authors(db, guild, own, namesakes)
        return count
