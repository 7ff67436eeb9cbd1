"""Imitating members, personas and whole guilds."""

import asyncio
import functools
import random
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from importlib.resources import files

from alison.engines import wrtt
from alison.engines.wrtt.style import MAX_ABOUT_WORDS
from alison.engines.wrtt.words import split
from alison.errors import AlisonError
from alison.services.app import Scope, Service
from alison.services.archive import Archive, UnknownAuthorError
from alison.services.cache import Cache, Recipe
from alison.services.consent import Consents
from alison.store import authors, messages
from alison.store.records import NO_GUILD, PLAYGROUND, Author, Selection, name_id
from alison.text import fold

NEWEST = 300_000
VOICES = Recipe(wrtt.Voice, newest=NEWEST)
DEMOS = ("captain", "goblin", "grandma")


class Demo(Author):
    """A persona that ships with ALISON."""


@functools.cache
def demo_lines(name: str) -> list[str]:
    """All that a demo persona has said."""
    return files("alison.data").joinpath("personas", f"{name}.txt").read_text(encoding="utf-8").splitlines()


@functools.cache
def _demo_voice(names: tuple[str, ...]) -> wrtt.Voice:
    return wrtt.Voice(enumerate((line for name in names for line in demo_lines(name)), 1))


class Imitation(Service):
    """WRTT, over the text that a scope may use."""

    async def speaker(self, scope: Scope, who: str) -> Author:
        """The author or demo persona that a name or id stands for."""
        try:
            author = await self.app[Archive].author(scope.guild_id, who)
            # Even a name stays within its audience.
            if scope.channels is None or await self._has_text(await self._selection(scope, author)):
                return author
        except UnknownAuthorError:
            pass
        if fold(who) in DEMOS:
            return Demo.named(fold(who))
        await self.app[Consents].require(scope.guild_id, name_id(who))
        raise UnknownAuthorError(
            f"I have no messages from anyone called {who}; check the name, or try {', '.join(DEMOS)}."
        )

    async def personas(self, scope: Scope, start: str = "", limit: int = 25) -> list[str]:
        """The names of personas and imported authors that begin with `start`."""
        selection = await self.app.select(scope)
        async with self.store.read() as db:
            names = [author.name for author in await authors.unattached(db, selection, start, limit)]
        return list(dict.fromkeys([*names, *(name for name in DEMOS if name.startswith(fold(start)))]))[:limit]

    async def imitate(
        self,
        scope: Scope,
        speakers: Sequence[Author] = (),
        *,
        about: str | None = None,
        classic: bool = False,
        count: int = 1,
        rng: random.Random | None = None,
        prefer: Callable[[str], bool] | None = None,
    ) -> list[str]:
        """Imitations of one speaker, of a blend of several or, with none, of everyone.

        Each passes `prefer`, if the voice can make one that does.
        """
        sayable, generator = self.sayable(scope, about), rng or random.Random()

        def speak() -> str:
            attempt = functools.partial(wrtt.imitate, voices, generator, about=about, classic=classic)
            if prefer:
                with suppress(wrtt.TooLittleError):
                    return attempt(accept=lambda text: prefer(text) and sayable(text))
            return attempt(accept=sayable)

        async with self.voices(scope, speakers) as voices:
            try:
                return await asyncio.to_thread(lambda: [speak() for _ in range(count)])
            except wrtt.UnknownWordError:
                # A full voice shrinks a little as messages are removed from it.
                if max(map(len, voices)) < 0.7 * NEWEST or len(split(about or "")) > MAX_ABOUT_WORDS:
                    raise
                raise wrtt.UnknownWordError(
                    f"That word is not in the newest {NEWEST:,} messages, which are all that I use; try another one."
                ) from None

    def sayable(self, scope: Scope, about: str | None = None) -> Callable[[str], bool]:
        """The test that a text holds no blocked word. Raises if the topic that was asked for does."""
        blocked = self.app.settings.blocklist(scope.guild_id)
        if about and blocked.found(about):
            raise AlisonError("That word is blocked here; choose another.")
        return lambda text: not blocked.found(text)

    @asynccontextmanager
    async def voices(self, scope: Scope, speakers: Sequence[Author]) -> AsyncIterator[list[wrtt.Voice]]:
        """The speakers' voices in order of id, or everyone's as one, up to date and held until the block ends."""
        if not speakers:
            async with self._everyone(scope) as voice:
                yield [voice]
            return
        await self.app[Consents].require(scope.guild_id, *(each.id for each in speakers if not isinstance(each, Demo)))
        allowed = await self.app.select(scope)
        async with AsyncExitStack() as held:
            voices = []
            # One order for every caller, so that two blends cannot wait for each other.
            for speaker in sorted({each.id: each for each in speakers}.values()):
                if isinstance(speaker, Demo):
                    voices.append(_demo_voice((speaker.name,)))
                    continue
                selection = replace(allowed, authors=frozenset([speaker.id]))
                voice = await held.enter_async_context(self.app[Cache].use(VOICES, selection))
                if not len(voice):
                    raise nothing_learned(scope, speaker)
                voices.append(voice)
            yield voices

    @asynccontextmanager
    async def _everyone(self, scope: Scope) -> AsyncIterator[wrtt.Voice]:
        # Personas speak for a guild only while none of its members does.
        for personas in (False, True):
            async with self.app[Cache].use(VOICES, await self.app.select(scope, personas=personas)) as voice:
                if len(voice):
                    yield voice
                    return
        if scope.guild_id not in (PLAYGROUND, NO_GUILD):
            raise nothing_learned(scope)
        yield _demo_voice(DEMOS)

    async def _selection(self, scope: Scope, author: Author) -> Selection:
        return replace(await self.app.select(scope), authors=frozenset([author.id]))

    async def _has_text(self, selection: Selection) -> bool:
        async with self.store.read() as db:
            return await messages.any_selected(db, selection)


def nothing_learned(scope: Scope, speaker: Author | None = None) -> AlisonError:
    """The refusal when the scope holds no text from a speaker, or from anyone."""
    whose = f"from {speaker.name}" if speaker else "yet"
    return AlisonError(f"I have learned nothing {whose} that I may use here. {_remedy(scope)}")


def _remedy(scope: Scope) -> str:
    if scope.channels is None:
        return f"Teach me with `alison import{f' --guild {scope.guild_id}' if scope.guild_id else ''}`."
    if scope.guild_id == NO_GUILD:
        return "Members' words stay in their server, so ask me there."
    return "An admin can teach me with `/admin start`, or one channel at a time with `/admin learn`."
