"""Replying in a guild's own voice, and tracing a reply to the messages behind it."""

import asyncio
import functools
import random
import time
from collections import deque
from contextlib import nullcontext
from typing import NamedTuple

from alison.engines import claire
from alison.engines.language import is_english
from alison.engines.wrtt.words import fingerprint
from alison.errors import AlisonError
from alison.services.app import App, Scope, Service
from alison.services.cache import Cache, Recipe
from alison.services.models import Models
from alison.services.notes import Note, Notes
from alison.services.steve import NoAnswerError, Steve
from alison.store import changes, messages
from alison.store import claire as pairs
from alison.store.records import NO_GUILD, Message, Selection, name_id

POOLS = Recipe(claire.Pool, pairs.page, newest=700_000)
LARGE = 60_000
"""From about this many messages, building the index takes too long to keep someone waiting."""

_SAMPLED_MESSAGES, _SAMPLED_WORDS, _SAMPLED_EACH = 12_000, 3, 400
_COG = "claire"
_RECENT_ANSWERS = 100
_TURN_SECONDS = 600
_MOST_CONVERSATIONS = 4096


class Conversation:
    """What was said lately in one place. It is held in memory only."""

    def __init__(self) -> None:
        self.recent: deque[int] = deque(maxlen=_RECENT_ANSWERS)
        self._turn, self._until = "", 0.0

    def record(self, prompt: str, answer: str) -> None:
        """Note a turn."""
        self.recent.append(fingerprint(answer))
        self._turn, self._until = f"{prompt[-500:]} {answer}", time.monotonic() + _TURN_SECONDS

    def previous(self, answered: str | None = None) -> str:
        """The turn before a new prompt: the last one, unless the prompt answers another message of ours."""
        turn = self._turn if time.monotonic() < self._until else ""
        if answered is None or (turn and fingerprint(answered) == self.recent[-1]):
            return turn
        return answered


class Answer(NamedTuple):
    """What to say, and the ids of the messages that it took words from."""

    text: str
    sources: tuple[int, ...] = ()


class Claire(Service):
    """CLAIRE, over the reply pairs that a scope may use."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.conversation = functools.lru_cache(_MOST_CONVERSATIONS)(lambda _place: Conversation())
        """The conversation in the place with this id."""

    async def answer(
        self,
        scope: Scope,
        prompt: str,
        conversation: Conversation | None = None,
        *,
        previous: str = "",
        steve: bool = True,
        patient: bool = False,
        rng: random.Random | None = None,
    ) -> Answer:
        """A reply from the pool or, if `steve` and the pool has no good one for an English prompt, from STEVE.

        Only a `patient` caller waits for a large pool to be indexed.
        """
        conversation, rng = conversation or Conversation(), rng or random.Random()
        blocked, english = self.app.settings.blocklist(scope.guild_id), is_english(prompt)
        matcher = await self._matcher() if english else None
        selection = await self.app.select(scope)
        sample = None if patient else await self._sample(selection, f"{previous} {prompt}", matcher)
        async with nullcontext(sample) if sample else self.app[Cache].use(POOLS, selection) as pool:
            stocked = bool(pool)
            found = await asyncio.to_thread(
                claire.reply,
                pool,
                prompt,
                rng,
                matcher,
                previous=previous,
                recent=frozenset(conversation.recent),
                accept=lambda text: not blocked.found(text),
            )
        if sample:
            self.app.spawn(self._prepare(selection))
        answer = Answer(found.text, found.sources) if found else None
        if steve and english and not (found and found.good):
            try:
                answer = Answer(await self.app[Steve].answer(scope, prompt, rng, conversation.recent))
            except AlisonError:
                if answer is None:
                    raise
        if answer is None:
            raise _no_answer(scope, stocked=stocked, english=english)
        conversation.record(prompt, answer.text)
        return answer

    async def classic(self, scope: Scope, prompt: str) -> str:
        """A reply by WPTT."""
        async with self.app[Cache].use(POOLS, await self.app.select(scope)) as pool:
            if text := await asyncio.to_thread(claire.classic_reply, pool, prompt):
                return self.app.settings.blocklist(scope.guild_id).mask(text)
            raise _no_answer(scope, stocked=bool(pool))

    async def keep_trail(self, scope: Scope, posted: str, sources: tuple[int, ...]) -> None:
        """Note which messages a posted text came from. A note holds no text, and goes when its message does."""
        notes = [
            Note(
                f"{name_id(posted)}:{source.id}",
                "used in an answer",
                channel_id=source.channel_id,
                thread_id=source.thread_id,
                source_id=source.id,
                source_author_id=source.author_id,
            )
            for source, _ in await self._signed(scope, sources)
        ]
        await self.app[Notes].put(scope.guild_id, _COG, *notes)

    async def trace(self, scope: Scope, posted: str) -> list[tuple[Message, str]]:
        """The messages that a posted text came from, each with its author's name. It is for moderators alone."""
        notes = await self.app[Notes].find(scope, _COG, prefix=f"{name_id(posted)}:")
        return await self._signed(scope, tuple(note.source_id for note in notes if note.source_id is not None))

    async def _signed(self, scope: Scope, ids: tuple[int, ...]) -> list[tuple[Message, str]]:
        selection = await self.app.select(scope)
        async with self.store.read() as db:
            return await pairs.signed(db, selection, ids)

    async def _sample(self, selection: Selection, prompt: str, matcher: claire.Matcher | None) -> claire.Pool | None:
        """While a large pool has no index: its newest pairs, and some that hold the prompt's rarest words."""
        if self.app[Cache].ready(POOLS, selection):
            return None
        async with self.store.read() as db:
            if (await changes.state(db, selection.guild_id)).version <= LARGE:
                return None
            after = await messages.before_newest(db, selection, _SAMPLED_MESSAGES)
            words = claire.keywords(prompt, matcher, _SAMPLED_WORDS)
            rows = await pairs.sample(db, selection, after, words, _SAMPLED_EACH)
        return await asyncio.to_thread(claire.Pool, rows)

    async def _prepare(self, selection: Selection) -> None:
        async with self.app[Cache].use(POOLS, selection):
            pass

    async def _matcher(self) -> claire.Matcher:
        models = self.app[Models]
        return await models.load(_COG, models.base(_COG), claire.Matcher)


def _no_answer(scope: Scope, *, stocked: bool, english: bool = True) -> NoAnswerError:
    if stocked:
        return NoAnswerError("I know no reply to anything like that; try other words.")
    if scope.channels is None:
        where = f" --guild {scope.guild_id}" if scope.guild_id else ""
        remedy = f"teach me with `alison import{where}` and a chat export, or lines of prompt, tab, reply"
    elif scope.guild_id == NO_GUILD:
        remedy = "members' words stay in their server, so ask me there"
    else:
        remedy = "I learn when members reply to each other in a channel that an admin enabled with `/admin learn`"
    return NoAnswerError(f"I know no replies yet{'' if english else ', and without them only English'}; {remedy}.")
