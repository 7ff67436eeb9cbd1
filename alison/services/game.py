"""The rounds and the scoreboard of the guessing games."""

import asyncio
import heapq
import random
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from alison.engines.wrtt import TooLittleError
from alison.engines.wrtt.style import QUOTE_WORDS
from alison.engines.wrtt.words import split
from alison.errors import AlisonError
from alison.services.app import App, Scope, Service
from alison.services.consent import Consents
from alison.services.imitation import DEMOS, Demo, Imitation
from alison.services.notes import Note, Notes
from alison.store import authors, messages, stats
from alison.store.records import Author, Selection, name_id
from alison.store.stats import Said
from alison.text import fold

LEAST_MESSAGES = 10
CHOICES = 4
REAL, FAKE = "Real", "Fake"

_COG, _JOINED, _STRUCK, _SCORE = "game", "joined", "struck:", "score:"
_REGULARS, _LATEST = 25, 50_000
_MESSAGES_DRAWN, _LONGEST = 200, 300


@dataclass
class Round:
    """A question, and the guesses so far. `real` is the message, if its text is no imitation."""

    text: str
    speaker: Author
    choices: list[str]
    answer: int
    real: Said | None = None
    guesses: dict[Author, int] = field(default_factory=dict)


class Standing(NamedTuple):
    """A player's line on the scoreboard."""

    name: str
    right: int
    played: int


class Games(Service):
    """Who is this? and Real or fake?"""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.notes = app[Notes]
        self.consents = app[Consents]
        self._scoring = asyncio.Lock()

    async def join(self, guild_id: int, member_id: int) -> None:
        """Let Real or fake? show this member's real messages."""
        await self.notes.put(guild_id, _COG, Note(_JOINED, True, member_id))

    async def leave(self, guild_id: int, member_id: int) -> None:
        """Stop that. What they struck stays struck."""
        await self.notes.remove(guild_id, _COG, member_id, [_JOINED])

    async def strike(self, guild_id: int, member_id: int, message_id: int, mark: int) -> None:
        """Never show this message again, nor an edit or a copy of it. `mark` is the `name_id` of its text."""
        if not await self.consents.refusing(guild_id, [member_id], strict=False):
            await self.notes.put(guild_id, _COG, Note(f"{_STRUCK}{message_id}", mark, member_id))

    async def who(self, scope: Scope, rng: random.Random | None = None) -> Round:
        """An imitation of one of four who talk most of late. Imported names, then demo personas, fill empty places."""
        rng = rng or random.Random()
        selection = await self.app.select(scope, personas=False)
        async with self.store.read() as db:
            counts = await stats.by_author(db, selection, LEAST_MESSAGES, _LATEST)
            regulars = heapq.nlargest(_REGULARS, counts, key=lambda each: (each > 0, counts[each]))
            known = await authors.by_ids(db, scope.guild_id, regulars)
        if not known:
            raise AlisonError(
                f"This game needs someone with {LEAST_MESSAGES} messages that I may use here; "
                "talk a while in a channel that an admin has enabled with `/admin learn`."
            )
        drawn = [*rng.sample(known, len(known)), *map(Demo.named, rng.sample(DEMOS, len(DEMOS)))]
        by_name: dict[str, Author] = {}
        for author in sorted(drawn, key=lambda author: author.id < 0):
            by_name.setdefault(fold(author.name), author)
        suspects = list(by_name.values())[:CHOICES]
        rng.shuffle(suspects)
        for speaker in rng.sample(suspects, len(suspects)):
            if text := await self._fake(scope, speaker, rng):
                return Round(text, speaker, [each.name for each in suspects], suspects.index(speaker))
        raise TooLittleError

    async def real_or_fake(self, scope: Scope, rng: random.Random | None = None) -> Round:
        """A real message or an imitation, with even odds, from a member who joined."""
        rng = rng or random.Random()
        joined = frozenset(note.member_id for note in await self.notes.find(scope, _COG, key=_JOINED))
        selection = replace(await self.app.select(scope), authors=joined)
        async with self.store.read() as db:
            known = await authors.by_ids(db, scope.guild_id, joined)
        for speaker in rng.sample(known, len(known)):
            # Both are made before the coin is tossed, so that neither the wait nor the length gives it away.
            real = await self._real(scope, replace(selection, authors=frozenset([speaker.id])), rng)
            if real and (fake := await self._fake(scope, speaker, rng, like=real.text)):
                if rng.random() < 0.5:
                    return Round(real.text, speaker, [REAL, FAKE], 0, real)
                return Round(fake, speaker, [REAL, FAKE], 1)
        raise AlisonError(
            f"This game needs a member who has joined it and has {LEAST_MESSAGES} messages that I may use here; "
            "join with `/game join`."
        )

    async def guess(self, guild_id: int, round_: Round, player: Author, choice: int) -> None:
        """Take a player's one guess."""
        if await self.consents.refusing(guild_id, [player.id], strict=False):
            raise AlisonError("You have opted out, so I keep no score for you; `/privacy optin` changes that.")
        if any(each.id == player.id for each in round_.guesses):
            raise AlisonError("You have had your guess; wait for the answer.")
        round_.guesses[player] = choice

    async def stands(self, scope: Scope, round_: Round) -> bool:
        """Whether the round's text may still be shown: much can be withdrawn while the timer runs."""
        if isinstance(round_.speaker, Demo):
            return True
        theirs = replace(await self.app.select(scope), authors=frozenset([round_.speaker.id]))
        async with self.store.read() as db:
            if not await messages.any_selected(db, theirs):
                return False
            if round_.real is None:
                return True
            now = await messages.get(db, scope.guild_id, round_.real.id)
        if now is None or now.text != round_.text:
            return False
        visible = theirs.channels is None or now.channel_id in theirs.channels
        return visible and await self.notes.get(scope, _COG, _JOINED, round_.speaker.id) is not None

    async def settle(self, scope: Scope, place: int, round_: Round) -> dict[Author, bool]:
        """Add a round that was played in a channel to the scores, and tell who was right."""
        key, guesses = f"{_SCORE}{place}", dict(round_.guesses)
        async with self._scoring:
            gone = await self.consents.refusing(scope.guild_id, [each.id for each in guesses], strict=False)
            results = {player: guess == round_.answer for player, guess in guesses.items() if player.id not in gone}
            earlier = await self.notes.find(scope, _COG, members=[each.id for each in results], key=key)
            before = {note.member_id: Standing(**note.value) for note in earlier}
            scores = []
            for player, right in results.items():
                old = before.get(player.id, Standing(player.name, 0, 0))
                scores.append(Note(key, Standing(player.name, old.right + right, old.played + 1)._asdict(), player.id))
            await self.notes.put(scope.guild_id, _COG, *scores)
        return results

    async def scores(self, scope: Scope, place: int) -> list[Standing]:
        """The players, best first, over the rounds that the readers in `place` could have seen."""
        totals: dict[int, Standing] = {}
        for note in await self.notes.find(scope, _COG, prefix=_SCORE):
            played_in = int(note.key.removeprefix(_SCORE))
            if scope.channels is None or played_in == place or played_in in scope.channels:
                new, old = Standing(**note.value), totals.get(note.member_id, Standing("", 0, 0))
                totals[note.member_id] = Standing(new.name, old.right + new.right, old.played + new.played)
        return sorted(totals.values(), key=lambda each: (-each.right, each.played))

    async def _real(self, scope: Scope, theirs: Selection, rng: random.Random) -> Said | None:
        notes = await self.notes.find(scope, _COG, members=theirs.authors, prefix=_STRUCK)
        keys, marks = {note.key for note in notes}, {note.value for note in notes}
        async with self.store.read() as db:
            if (count := await stats.count(db, theirs)) < LEAST_MESSAGES:
                return None
            drawn = await stats.sample(db, theirs, _MESSAGES_DRAWN / count, rng.random())
        sayable = self.app[Imitation].sayable(scope)
        for said in rng.sample(drawn, len(drawn)):
            struck = f"{_STRUCK}{said.id}" in keys or name_id(said.text) in marks
            if _playable(said.text) and not struck and sayable(said.text):
                return said
        return None

    async def _fake(self, scope: Scope, speaker: Author, rng: random.Random, like: str | None = None) -> str | None:
        def fits(text: str) -> bool:
            return _playable(text) and (like is None or 0.6 < len(text) / len(like) < 1.6)

        with suppress(TooLittleError):
            (text,) = await self.app[Imitation].imitate(scope, [speaker], rng=rng, prefer=fits)
            if _playable(text):
                return text
        return None


def _playable(text: str) -> bool:
    # An imitation of fewer words may be something that was really said.
    return len(text) <= _LONGEST and len(split(text)) > QUOTE_WORDS
