"""Counts what a scope may use. Nothing is kept between answers, so whatever is removed is gone from the next."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from alison.engines.stats import timeline
from alison.engines.stats.timeline import DAY, HOUR
from alison.engines.stats.words import Phrase, Usage
from alison.errors import AlisonError
from alison.services.app import Scope, Service
from alison.services.consent import Consents
from alison.services.imitation import DEMOS, Demo, Imitation, demo_lines
from alison.services.settings import Setting
from alison.services.stats.figures import Mentions, Profile
from alison.services.stats.scoring import average, score, spread
from alison.store import guilds, messages, stats
from alison.store.records import Author, Selection, name_id
from alison.store.stats import Said
from alison.text import Blocklist, plain

UTC_OFFSET = Setting("utc_offset", 0.0, "Hours ahead of UTC, for the charts of /stats.", limits=(-12, 14))

MOST_READ = 10_000
MOST_SCORED = 600
LONGEST_PHRASE = 100
_MOST_COMPARED = 5000
_SHOWN, _SPARE = 8, 40


class _Reading(NamedTuple):
    """The number of messages in each hour since 1970, their number of authors, and a sample of them."""

    by_hour: dict[int | None, int]
    authors: int
    sample: list[Said]


class _Favourites(NamedTuple):
    words: list[tuple[str, int]]
    distinctive: list[str]
    emoji: list[tuple[str, int]]


class Stats(Service):
    """Figures for a member, a channel, a server or a word."""

    async def member(self, scope: Scope, author: Author) -> Profile:
        """How one author talks. Only they, and the terminal, may be shown it unasked."""
        if isinstance(author, Demo):
            sample = [Said(0, author.id, None, line) for line in demo_lines(author.name)]
            reading = _Reading({None: len(sample)}, 1, sample)
            others = [line for name in DEMOS if name != author.name for line in demo_lines(name)]
        else:
            await self.app[Consents].require(scope.guild_id, author.id)
            selection = await self.app.select(scope)
            reading, everyone = await asyncio.gather(
                self._read(replace(selection, authors=frozenset([author.id]))), self._to_compare(selection)
            )
            others = [said.text for said in everyone if said.author_id != author.id]
        return await self._profile(scope, reading, others, "next to everyone else")

    async def server(self, scope: Scope, channel_id: int | None = None) -> Profile:
        """How the server talks, or one channel of it."""
        selection = await self._selection(scope, channel_id)
        if channel_id is None:
            reading, others, against = await self._read(selection), None, "lately"
        else:
            rest = replace(selection, channels=await self._channels(scope) - {channel_id})
            reading, elsewhere = await asyncio.gather(self._read(selection), self._to_compare(rest))
            others, against = [said.text for said in elsewhere], "next to other channels"
        # On Discord, the scores of a place where one member speaks alone would be that member's.
        scored = scope.channels is None or reading.authors > 1
        return await self._profile(scope, reading, others, against, scored=scored)

    async def word(self, scope: Scope, word: str, channel_id: int | None = None) -> Mentions:
        """Count a word, phrase or emoji in every message."""
        word = plain(word).strip()
        if not 0 < len(word) <= LONGEST_PHRASE:
            raise AlisonError(f"Give a word, an emoji or a phrase of up to {LONGEST_PHRASE} characters.")
        self.app[Imitation].sayable(scope, word)
        selection, phrase = await self._selection(scope, channel_id), Phrase(word)
        by_day: Counter[int | None] = Counter()

        def tally(batch: list[tuple[int | None, str]]) -> None:
            by_day.update({day: phrase.count(text) for day, text in batch})

        async with self.store.read() as db:
            async for batch in stats.texts_by_period(db, selection, phrase.clue, DAY, self._offset(scope.guild_id)):
                await asyncio.to_thread(tally, batch)
        days = [day for day in +by_day if day is not None]
        return Mentions(phrase.text, by_day.total(), timeline.sums(days, [by_day[day] for day in days]))

    async def channel(self, guild_id: int, name: str) -> int:
        """The id of the stored channel with this name or id."""
        async with self.store.read() as db:
            known = await guilds.channels_of(db, guild_id)
        found = [each.id for each in known if name.removeprefix("#").lower() in (each.name.lower(), str(each.id))]
        if len(found) != 1:
            names = ", ".join(f"{each.name} ({each.id})" for each in known[:20]) or "none yet"
            raise AlisonError(f"No single channel is called {name}; give a name or an id from these: {names}.")
        return found[0]

    def _offset(self, guild_id: int) -> int:
        return round(self.app.settings.get(guild_id, UTC_OFFSET) * HOUR)

    async def _channels(self, scope: Scope) -> frozenset[int]:
        if (channels := (await self.app.select(scope, personas=False)).channels) is not None:
            return channels
        async with self.store.read() as db:
            return frozenset(each.id for each in await guilds.channels_of(db, scope.guild_id))

    async def _selection(self, scope: Scope, channel_id: int | None) -> Selection:
        selection = await self.app.select(scope, personas=False)
        if channel_id is not None:
            if channel_id not in await self._channels(scope):
                raise AlisonError(
                    "I have nothing from that channel that I may show here; ask in the channel itself, "
                    "once an admin has enabled it with `/admin learn`."
                )
            return replace(selection, channels=frozenset([channel_id]))
        async with self.store.read() as db:
            if await messages.any_selected(db, selection):
                return selection
        # As in imitations, personas stand for a guild only while none of its members has spoken.
        return await self.app.select(scope)

    async def _read(self, selection: Selection) -> _Reading:
        async def by_hour() -> dict[int | None, int]:
            async with self.store.read() as db:
                return await stats.by_period(db, selection, HOUR, self._offset(selection.guild_id))

        async def the_rest() -> tuple[int, list[Said]]:
            async with self.store.read() as db:
                count, authors = await stats.count_with_authors(db, selection)
                return authors, await stats.sample(db, selection, MOST_READ / max(count, 1))

        hours, (authors, sample) = await asyncio.gather(by_hour(), the_rest())
        return _Reading(hours, authors, sample)

    async def _to_compare(self, selection: Selection) -> list[Said]:
        async with self.store.read() as db:
            return await stats.sample(db, selection, _MOST_COMPARED / max(await stats.count(db, selection), 1))

    async def _profile(
        self, scope: Scope, reading: _Reading, others: Sequence[str] | None, against: str, *, scored: bool = True
    ) -> Profile:
        by_hour, authors, sample = reading
        count, offset = sum(by_hour.values()), self._offset(scope.guild_id)
        hours = [0] * 24
        for hour, written in by_hour.items():
            if hour is not None:
                hours[hour % 24] += written
        blocked = self.app.settings.blocklist(scope.guild_id)
        words, distinctive, emoji = await asyncio.to_thread(_favourites, sample, others, count, blocked)
        # Members go on naming someone who has opted out.
        named = {name_id(word) for word in (*dict(words), *distinctive)}
        absent = await self.app[Consents].refusing(scope.guild_id, named, strict=False)
        scores = await score(self.app, scope, spread(sample, MOST_SCORED) if scored else ())
        dated = [((each.said.time + offset) // DAY, each.sentiment) for each in scores if each.said.time is not None]
        return Profile(
            messages=count,
            authors=authors,
            hours=hours,
            zone=f"UTC{offset / HOUR:+g}" if offset else "UTC",
            read=count if count <= MOST_READ else len(sample),
            words=[each for each in words if name_id(each[0]) not in absent][:_SHOWN],
            distinctive=[word for word in distinctive if name_id(word) not in absent][:_SHOWN],
            against=against,
            emoji=emoji,
            scored=len(scores),
            sentiment=average(each.sentiment for each in scores),
            confidence=average(each.confidence for each in scores),
            mood=timeline.averages([day for day, _ in dated], [sentiment for _, sentiment in dated]),
        )


def _favourites(sample: Sequence[Said], others: Sequence[str] | None, count: int, blocked: Blocklist) -> _Favourites:
    """Without others to compare with, the latest fifth of the sample is compared with the rest of it."""
    texts = [said.text for said in sample]
    if others is None:
        cut = len(texts) - len(texts) // 5
        usage, latest = Usage(texts[:cut]), Usage(texts[cut:])
        distinctive = latest.distinctive(usage)
        usage.words.update(latest.words)
        usage.emoji.update(latest.emoji)
    else:
        usage = Usage(texts)
        distinctive = usage.distinctive(Usage(others))
    scale = count / len(texts) if count > MOST_READ and texts else 1

    def best(counts: Iterable[tuple[str, int]], most: int) -> list[tuple[str, int]]:
        allowed = islice(((each, times) for each, times in counts if not blocked.found(each)), most)
        return [(each, times if scale == 1 else int(float(f"{times * scale:.2g}"))) for each, times in allowed]

    return _Favourites(
        best(usage.favourites(), _SPARE),
        list(islice((word for word in distinctive if not blocked.found(word)), _SPARE)),
        best(usage.emoji.most_common(), 5),
    )
