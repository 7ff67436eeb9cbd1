"""The most positive and the most confident members, among those who chose to be ranked."""

from collections import defaultdict
from dataclasses import replace
from statistics import fmean

from alison.services.app import Scope, Service
from alison.services.notes import Note, Notes
from alison.services.stats.figures import Ranking
from alison.services.stats.scoring import Scored, score, spread
from alison.services.stats.service import MOST_SCORED
from alison.store import authors, stats
from alison.store.stats import Said

LEAST_MESSAGES = 5
SHOWN = 10

_COG, _JOINED = "stats", "board"
_MOST_IN_ALL, _LEAST_EACH = 1500, 30


class Board(Service):
    """Joining it is how a member publishes their two averages."""

    async def join(self, guild_id: int, member_id: int) -> None:
        """Rank the member from now on."""
        await self.app[Notes].put(guild_id, _COG, Note(_JOINED, True, member_id))

    async def leave(self, guild_id: int, member_id: int) -> None:
        """Stop ranking the member."""
        await self.app[Notes].remove(guild_id, _COG, member_id, [_JOINED])

    async def ranking(self, scope: Scope) -> Ranking:
        """The members who joined, and who have LEAST_MESSAGES in English that the scope may use."""
        joined = frozenset(note.member_id for note in await self.app[Notes].find(scope, _COG, key=_JOINED))
        selection = replace(await self.app.select(scope), authors=joined)
        sample: list[Said] = []
        async with self.store.read() as db:
            counts = await stats.by_author(db, selection, LEAST_MESSAGES)
            each = min(MOST_SCORED, max(_MOST_IN_ALL // max(len(counts), 1), _LEAST_EACH))
            for member_id, count in counts.items():
                theirs = replace(selection, authors=frozenset([member_id]))
                sample += spread(await stats.sample(db, theirs, 2 * each / count), each)
            names = {author.id: author.name for author in await authors.by_ids(db, scope.guild_id, counts)}
        by_member: defaultdict[int, list[Scored]] = defaultdict(list)
        for scored in await score(self.app, scope, sample):
            by_member[scored.said.author_id].append(scored)

        def best(figure: str) -> list[tuple[str, float]]:
            averages = [
                (name, fmean(getattr(scored, figure) for scored in by_member[member_id]))
                for member_id, name in names.items()
                if len(by_member[member_id]) >= LEAST_MESSAGES
            ]
            return sorted(averages, key=lambda pair: -pair[1])[:SHOWN]

        basis = f"Ranks only members who joined, once they have written {LEAST_MESSAGES} messages in English."
        if any(count > each for count in counts.values()):
            basis += f" Scores come from a sample of up to {each:,} messages each."
        return Ranking(best("sentiment"), best("confidence"), basis)
