"""Reads channels' history: backfills, and catching up after an outage."""

import asyncio
from collections import Counter, deque
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from typing import TYPE_CHECKING, Any, NamedTuple

import aiohttp
import discord
from discord.utils import snowflake_time, time_snowflake, utcnow

from alison.bot.messages import author_of, place_of, to_learn
from alison.progress import Progress, quietly
from alison.services.history import History
from alison.services.learning import Learning
from alison.services.settings import Setting
from alison.wording import counted

if TYPE_CHECKING:
    from alison.bot.client import Alison

PAGE = 100
UNREAD: Setting[tuple[Any, ...]] = Setting("unread_history", ())

_END = 2**63 - 1
_PAGES_BETWEEN_SAVES = 10
_RECENT_THREADS = timedelta(days=1)
# What was stored this recently may have been heard since reconnecting, even if the clocks disagree a little.
_CLOCK_SLACK = timedelta(minutes=5)
_UNKNOWN_CHANNEL, _UNKNOWN_MESSAGE = 10003, 10008


class Step(NamedTuple):
    """What remains to be done in one channel or thread."""

    channel_id: int
    thread_id: int | None = None
    floor: int | None = None
    """When catching up, the id above which the bot heard nothing. None in a backfill."""
    before: int = _END
    listing: bool = False
    """The step is to find the channel's threads."""


def steps_for(channel_ids: Iterable[int], floor: int | None = None) -> list[Step]:
    """The steps that read these channels, and then their threads."""
    steps = [Step(each, floor=floor) for each in channel_ids]
    return [*steps, *(step._replace(listing=True) for step in steps)]


def missing_permission(channel: Any) -> str | None:
    """The permission that keeps the bot from a channel's history."""
    granted = channel.permissions_for(channel.guild.me)
    return (
        "View Channel" if not granted.view_channel else None if granted.read_message_history else "Read Message History"
    )


class Readings:
    """The readings under way. What they have left is stored, so that a restart can take it up."""

    def __init__(self, bot: "Alison") -> None:
        self.bot = bot
        self._active: list[Reading] = []
        self._resumed: set[int] = set()
        # Discord allows 50 requests a second, and commands come first.
        self.turns = asyncio.Semaphore(3)

    async def missed(self, guild_id: int) -> tuple[list[Step], list[Step]]:
        """What an outage may have hidden, and the backfills that a restart interrupted."""
        left = (
            [] if guild_id in self._resumed else [Step(*each) for each in self.bot.app.settings.get(guild_id, UNREAD)]
        )
        self._resumed.add(guild_id)
        enabled = [each for each in await self.bot.app[Learning].channels(guild_id) if each.enabled]
        if not enabled:
            return [], []
        floor = await self.bot.app[History].newest(guild_id, time_snowflake(utcnow() - _CLOCK_SLACK))
        floor = min([floor, *(step.floor for step in left if step.floor is not None)])
        catching_up = [step for each in enabled for step in steps_for([each.id], max(floor, each.since or 0))]
        return sorted(catching_up, key=lambda step: step.listing), [step for step in left if step.floor is None]

    def reading(self, guild: discord.Guild, steps: Iterable[Step]) -> "Reading":
        """Begin to keep track of a reading."""
        self._active.append(Reading(self, guild, steps))
        return self._active[-1]

    async def save(self, guild_id: int, ended: "Reading | None" = None) -> None:
        """Store what the guild's readings have left."""
        if ended:
            self._active.remove(ended)
        left = tuple(step for each in self._active if each.guild_id == guild_id for step in each.steps)
        if left != self.bot.app.settings.get(guild_id, UNREAD):
            await self.bot.app.settings.set(guild_id, UNREAD, left)


class Reading:
    """Takes one page from each place in turn, newest first, so that recent messages everywhere come first."""

    def __init__(self, readings: Readings, guild: discord.Guild, steps: Iterable[Step]) -> None:
        self.guild_id = guild.id
        self.steps = deque(steps)
        self._readings = readings
        self._bot = readings.bot
        self._history = self._bot.app[History]
        self._learning = self._bot.app[Learning]
        self._threads: dict[int, discord.Thread] = {}
        self._tally: Counter[str] = Counter()
        self._troubles: dict[str, None] = {}
        self._places = sum(not step.listing for step in self.steps)

    async def run(self, progress: Progress = quietly) -> str:
        """Do every step, and report."""
        try:
            turn = 0
            while self.steps and (guild := self._bot.get_guild(self.guild_id)):
                if guild.unavailable:
                    await asyncio.sleep(1)
                    continue
                if turn % _PAGES_BETWEEN_SAVES == 0:
                    await self._readings.save(self.guild_id)
                async with self._readings.turns:
                    following = await self._attempt(guild, self.steps[0])
                self.steps.popleft()
                self.steps.extend(following)
                turn += 1
                left = sum(map(_share_left, self.steps))
                progress(f"Learned {counted(self._tally['learned'], 'message')}", self._places - left, self._places)
        finally:
            if not self._bot.is_closed():
                await self._readings.save(self.guild_id, ended=self)
        return self._report()

    async def _attempt(self, guild: discord.Guild, step: Step) -> list[Step]:
        if step.channel_id not in self._learning.enabled:
            return []
        channel: Any = guild.get_channel(step.channel_id)
        try:
            if channel is None:
                await self._fetch(step.channel_id)
            elif missing := missing_permission(channel):
                self._troubles[f"I lack the {missing} permission in #{channel.name}."] = None
            elif step.listing:
                return await self._list_threads(channel, step)
            elif place := await self._thread(step.thread_id) if step.thread_id else channel:
                return await self._read_page(channel, place, step) if hasattr(place, "history") else []
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            why = (
                "I need View Channel and Read Message History" if isinstance(error, discord.Forbidden) else "try again"
            )
            self._troubles[f"Discord did not give me all of #{getattr(channel, 'name', step.channel_id)}; {why}."] = (
                None
            )
        return []

    async def _fetch(self, place_id: int) -> Any:
        """A channel or thread that is not in the cache. Only Discord's word that it is unknown counts as a deletion."""
        try:
            return await self._bot.fetch_channel(place_id)
        except discord.NotFound as error:
            if error.code == _UNKNOWN_CHANNEL:
                self._learning.hear_channel_deletion(self.guild_id, place_id)
            return None

    async def _thread(self, thread_id: int) -> Any:
        return self._threads.get(thread_id) or await self._fetch(thread_id)

    async def _list_threads(self, channel: Any, step: Step) -> list[Step]:
        if not hasattr(channel, "archived_threads"):
            return []
        found = {thread.id: thread for thread in channel.threads if not thread.is_private()}
        async for thread in channel.archived_threads(limit=None):
            if step.floor and thread.archive_timestamp < snowflake_time(step.floor):
                break
            found[thread.id] = thread
        self._threads |= found
        recent = time_snowflake(snowflake_time(step.floor) - _RECENT_THREADS) if step.floor else 0
        # Those that are stored but not listed are looked up when their turn comes: they may have been deleted.
        ids = found.keys() | await self._history.threads(self.guild_id, channel.id, recent)
        self._places += len(ids)
        return [Step(channel.id, each, step.floor) for each in sorted(ids, reverse=True)]

    async def _read_page(self, channel: Any, place: Any, step: Step) -> list[Step]:
        where = place_of(place)
        if where is None:
            return []
        version = await self._history.version(self.guild_id)
        before = discord.Object(step.before) if step.before < _END else None
        page: list[discord.Message] = [message async for message in place.history(limit=PAGE, before=before)]
        oldest = page[-1].id if len(page) == PAGE else 1
        stored = await self._history.stored(self.guild_id, where, range(oldest, step.before), version)
        gone = stored.keys() - {message.id for message in page}
        # Without the permission, history is an empty list and no error.
        if gone and not page and (missing_permission(channel) or not await _is_deleted(place, max(gone))):
            gone = set()
        since = 0
        if step.floor is not None:
            since = next(
                each.since or 0 for each in await self._learning.channels(self.guild_id) if each.id == channel.id
            )
        new, names = [], {}
        for message in page:
            heard = to_learn(self._bot, message)
            if message.id in stored:
                self._tally["duplicate"] += 1
                if heard and message.edited_at and heard.text != stored[message.id]:
                    self._learning.hear_edit(heard, author_of(message.author))
            elif message.id > since and heard and heard.text:
                new.append(heard)
                names[heard.author_id] = author_of(message.author)
            else:
                self._tally["not a member's own words"] += 1
        if channel.id in self._learning.enabled:
            self._tally += await self._history.take(self.guild_id, new, names, gone)
        expired = snowflake_time(oldest).timestamp() * 1000 < self._bot.app.settings.kept_since(self.guild_id)
        # Catching up ends with a whole page from before the outage, in which to find deletions.
        caught_up = step.floor is not None and bool(page) and page[0].id <= step.floor
        return [] if len(page) < PAGE or expired or caught_up else [step._replace(before=oldest)]

    def _report(self) -> str:
        tally = +self._tally
        lines = [f"Learned {counted(tally.pop('learned', 0), 'message')}."]
        if known := tally.pop("duplicate", 0):
            lines.append(f"{counted(known, 'message')} had been learned before.")
        if removed := tally.pop("removed", 0):
            lines.append(f"Removed {counted(removed, 'message')} that Discord no longer has.")
        if tally:
            lines.append(f"Skipped: {', '.join(f'{count:,} ({reason})' for reason, count in tally.most_common())}.")
        return "\n".join([" ".join(lines), *self._troubles])


async def _is_deleted(place: discord.abc.Messageable, message_id: int) -> bool:
    with suppress(discord.Forbidden):
        try:
            await place.fetch_message(message_id)
        except discord.NotFound as error:
            return error.code == _UNKNOWN_MESSAGE
    return False


def _share_left(step: Step) -> float:
    """How much of a place's lifetime is still to be read."""
    made = step.thread_id or step.channel_id
    lifetime = max(time_snowflake(utcnow()) - made, 1)
    return 0 if step.listing else min(max(step.before - made, 0) / lifetime, 1)
