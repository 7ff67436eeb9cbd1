"""Whose words may be used, from the choices that members made."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from alison.errors import AlisonError
from alison.services.app import Service
from alison.services.settings import OPT_IN
from alison.store import Connection, authors
from alison.store.authors import Consent
from alison.store.records import NO_GUILD, Author, bare_name_id

NEVER = 2**63 - 1
"""The time from which an author who opted out may be learned from."""
UNASKED = -1
"""The same for an author who made no choice."""


class OptedOutError(AlisonError):
    """The answer would use the words of a member who does not allow it."""


def in_force(choices: Iterable[Consent], guild_id: int) -> list[Consent]:
    """Of one author id's choices, those that hold in the guild: a member's choice there outranks one for all guilds."""
    by_member: dict[int, Consent] = {}
    for choice in choices:
        if choice.guild_id == guild_id or (choice.guild_id == NO_GUILD and choice.member_id not in by_member):
            by_member[choice.member_id] = choice
    return list(by_member.values())


async def starting_times(db: Connection, named: Mapping[tuple[int, int], Author]) -> dict[tuple[int, int], int]:
    """For each guild and author, the time from which they may be learned from, or NEVER, or UNASKED."""
    ids = {
        key: {author.id} if author.id > 0 else {author.id, bare_name_id(author.name)} for key, author in named.items()
    }
    choices = defaultdict(list)
    for choice in await authors.consents_for(db, {guild_id for guild_id, _ in named}, set().union(*ids.values())):
        choices[choice.author_id].append(choice)
    times = dict.fromkeys(named, UNASKED)
    if choices:
        for key, aliases in ids.items():
            for alias in aliases & choices.keys():
                for choice in in_force(choices[alias], key[0]):
                    times[key] = max(times[key], choice.since if choice.allowed else NEVER)
    return times


class Consents(Service):
    """Asked before a member is imitated, scored or noted."""

    async def refusing(self, guild_id: int, member_ids: Collection[int], *, strict: bool = True) -> set[int]:
        """Those who opted out and, if `strict` and the guild asks for it, those who have not opted in."""
        async with self.store.read() as db:
            times = await starting_times(db, {(guild_id, each): Author(each, "", "") for each in member_ids if each})
        ask_first = strict and self.app.settings.get(guild_id, OPT_IN)
        return {
            each for (_, each), time in times.items() if time == NEVER or (ask_first and each > 0 and time == UNASKED)
        }

    async def require(self, guild_id: int, *member_ids: int) -> None:
        """Raise unless all of these members allow their words to be used."""
        if await self.refusing(guild_id, member_ids):
            how = "has not opted in" if self.app.settings.get(guild_id, OPT_IN) else "has opted out"
            raise OptedOutError(
                f"That member {how}, so I leave their words alone. Only they can change that, with `/privacy optin`."
            )
