"""Quote cards, nicknames and conversations."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from alison.engines.quote.conversation import Line, converse
from alison.engines.quote.nicknames import nickname
from alison.engines.wrtt.style import QUOTE_WORDS
from alison.engines.wrtt.words import split
from alison.errors import AlisonError
from alison.services.app import Scope, Service
from alison.services.consent import Consents
from alison.services.imitation import Demo, Imitation, demo_lines, nothing_learned
from alison.store import stats
from alison.store.records import Author, name_id
from alison.text import Blocklist
from alison.text.display import CUSTOM_EMOJI

_LONGEST_QUOTE = 400
_NICKNAME_MESSAGES = 3000


class Quote(NamedTuple):
    """An imitation, and its card unless the fonts lack its script."""

    text: str
    card: bytes | None


class Quotes(Service):
    """Things to do with one voice or two."""

    async def quote(
        self,
        scope: Scope,
        speaker: Author,
        *,
        about: str | None = None,
        avatar: Callable[[], Awaitable[bytes | None]] | None = None,
        rng: random.Random | None = None,
    ) -> Quote:
        """An imitation on a card. The avatar is fetched only once it is known that the speaker may be imitated."""
        (text,) = await self.app[Imitation].imitate(scope, [speaker], about=about, rng=rng, prefer=_quotable)
        blocked, portrait = self.app.settings.blocklist(scope.guild_id), await avatar() if avatar else None
        return Quote(text, await asyncio.to_thread(_draw, text, speaker, portrait, blocked))

    async def nickname(self, scope: Scope, speaker: Author, rng: random.Random | None = None) -> str:
        """A name of at most 32 characters, from the speaker's own words."""
        rng, consents = rng or random.Random(), self.app[Consents]
        if isinstance(speaker, Demo):
            texts = demo_lines(speaker.name)
        else:
            await consents.require(scope.guild_id, speaker.id)
            selection = replace(await self.app.select(scope), authors=frozenset([speaker.id]))
            async with self.store.read() as db:
                if not (count := await stats.count(db, selection)):
                    raise nothing_learned(scope, speaker)
                texts = [said.text for said in await stats.sample(db, selection, _NICKNAME_MESSAGES / count)]
        sayable, absent = self.app[Imitation].sayable(scope), set[int]()

        def accept(name: str) -> bool:
            return sayable(name) and absent.isdisjoint(map(name_id, name.split()))

        while True:
            name = await asyncio.to_thread(nickname, texts, rng, accept)
            # One of their words may be the name of someone who has opted out.
            if not (named := await consents.refusing(scope.guild_id, [*map(name_id, name.split())], strict=False)):
                return name
            absent |= named

    async def conversation(
        self, scope: Scope, first: Author, second: Author, *, about: str | None = None, rng: random.Random | None = None
    ) -> list[tuple[Author, Line]]:
        """A few lines between two speakers, opened by the first."""
        if first.id == second.id:
            raise AlisonError("A conversation takes two different voices; choose another one.")
        imitation = self.app[Imitation]
        sayable = imitation.sayable(scope, about)
        async with imitation.voices(scope, [first, second]) as voices:
            in_turn = voices if first.id < second.id else voices[::-1]
            lines = await asyncio.to_thread(converse, in_turn, rng or random.Random(), sayable, about)
        return [((first, second)[turn % 2], line) for turn, line in enumerate(lines)]


def _quotable(text: str) -> bool:
    # An imitation of fewer words may be something that was really said.
    return len(text) <= _LONGEST_QUOTE and len(split(text)) >= QUOTE_WORDS


def _draw(text: str, speaker: Author, avatar: bytes | None, blocked: Blocklist) -> bytes | None:
    from alison.engines.drawing.card import card
    from alison.engines.drawing.lettering import NoGlyphError, drawable

    for name in (speaker.name, speaker.username):
        with suppress(NoGlyphError):
            shown = CUSTOM_EMOJI.sub(r":\1:", text)
            return card(blocked.mask(drawable(shown)), blocked.mask(drawable(name)), avatar)
    return None
