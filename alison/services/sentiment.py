"""Sentiment: verdicts, moods, and each server's own slang."""

import asyncio
import functools
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from alison.errors import AlisonError
from alison.services.app import App, Scope, Service
from alison.services.consent import Consents
from alison.services.models import Models
from alison.services.notes import NOBODY, Note, Notes
from alison.store import sentiment
from alison.store.records import NO_GUILD

if TYPE_CHECKING:
    from alison.engines import oat

NAME = "sentiment"
EMOJI_FILE = "emoji.json"
MOST_SLANG = 1000
MOOD_MESSAGES = 50

_ANALYSERS_KEPT = 4


class Mood(NamedTuple):
    """The average score of some messages, how many had each label, and who wrote them."""

    label: str
    score: float
    labels: Counter[str]
    authors: frozenset[int]


def _model(folder: Path) -> "oat.Model":
    from alison.engines import oat

    return oat.Model(folder)


def _emoji(folder: Path) -> dict[str, float]:
    return {name: float(tone) for name, tone in json.loads((folder / EMOJI_FILE).read_bytes()).items()}


def _analyser(model: "oat.Model", slang: frozenset[tuple[str, float]]) -> "oat.Analyser":
    from alison.engines import oat

    return oat.Analyser(model, dict(slang))


class Sentiment(Service):
    """OAT, with the slang that a scope may use. Callers check the consent of those whose messages they pass."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._analysers = functools.lru_cache(_ANALYSERS_KEPT)(_analyser)
        self._lexicons = functools.lru_cache(1)(self._lexicon)

    async def scores(self, scope: Scope, texts: Sequence[str]) -> list[float | None]:
        """Each text's score from -1 to 1, or None if it is not English."""
        return await asyncio.to_thread((await self.analyser(scope)).scores, texts)

    async def verdicts(self, scope: Scope, texts: Sequence[str], *, classic: bool = False) -> list["oat.Verdict"]:
        """Each text's label, score, counted words and figures."""
        analyser = await self.analyser(scope)
        return await asyncio.to_thread(
            lambda: analyser.verdicts(texts, classic=classic, lexicon=self._lexicons(analyser.model))
        )

    async def explain(self, scope: Scope, text: str) -> tuple["oat.Verdict", list[tuple[str, float]]]:
        """One text's verdict, and the words that swayed its score."""
        analyser = await self.analyser(scope)

        def explain() -> tuple["oat.Verdict", list[tuple[str, float]]]:
            (verdict,) = analyser.verdicts([text], lexicon=self._lexicons(analyser.model))
            return verdict, analyser.sway(text) if verdict.english else []

        return await asyncio.to_thread(explain)

    async def reaction(self, scope: Scope, author_id: int, text: str) -> str | None:
        """The emoji that answers a message, if its feeling is strong and its author may be scored."""
        from alison.engines.oat import reaction_to

        if await self.app[Consents].refusing(scope.guild_id, [author_id]):
            return None
        (score,) = await self.scores(scope, [text])
        emoji = reaction_to(text, score or 0)
        return None if emoji and self.app.settings.blocklist(scope.guild_id).found(emoji) else emoji

    async def mood(self, scope: Scope, channel_id: int, thread_id: int | None = None) -> Mood:
        """The mood of the English among a channel's latest stored messages."""
        from alison.engines.oat import label_of

        selection = await self.app.select(scope)
        async with self.store.read() as db:
            said = await sentiment.latest(db, selection, channel_id, thread_id, MOOD_MESSAGES)
        if not said:
            raise AlisonError(
                "I keep no messages from here to take a mood from; give me text, or ask an admin for `/admin learn`."
            )
        scores = await self.scores(scope, [text for _, text in said])
        scored = [(author, score) for (author, _), score in zip(said, scores, strict=True) if score is not None]
        if not scored:
            raise AlisonError("The latest messages here are not in English, so I cannot tell their mood.")
        mean = fmean(score for _, score in scored)
        labels = Counter(label_of(score) for _, score in scored)
        # An average lies nearer zero than the messages in it, most of which are neutral in any channel.
        return Mood(label_of(2 * mean), mean, labels, frozenset(author for author, _ in scored))

    async def analyser(self, scope: Scope, *, learned: bool = True) -> "oat.Analyser":
        """The serving model with the scope's slang. What admins set outranks what retraining learned."""
        models = self.app[Models]
        model = await models.load(NAME, models.base(NAME), _model)
        slang = (await self.learned(scope) if learned else {}) | await self.slang(scope.guild_id)
        return self._analysers(model, frozenset(slang.items()))

    async def slang(self, guild_id: int) -> dict[str, float]:
        """The tones that admins have set."""
        if guild_id == NO_GUILD:
            return {}
        return {
            note.key: note.value for note in await self.app[Notes].find(Scope(guild_id, None), NAME, members=[NOBODY])
        }

    async def learned(self, scope: Scope) -> dict[str, float]:
        """The tones that retraining gave the server's custom emoji."""
        folder = await self.app[Models].own(NAME, scope)
        return await self.app[Models].load(NAME, folder, _emoji) if folder else {}

    async def set_tone(self, guild_id: int, typed: str, tone: float) -> str:
        """Add or override a word, a phrase or an emoji, and return the entry that was made."""
        from alison.engines.oat import slang_entry

        entry = slang_entry(typed)
        if not -1 <= tone <= 1:
            raise AlisonError("A tone runs from -1 (negative) through 0 (neutral) to 1 (positive).")
        if len({entry, *await self.slang(guild_id)}) > MOST_SLANG:
            raise AlisonError(f"A server can have {MOST_SLANG:,} slang entries; remove one first.")
        await self.app[Notes].put(guild_id, NAME, Note(entry, float(tone)))
        return entry

    async def entry(self, guild_id: int, typed: str) -> str:
        """The entry that an admin has set for a word, a phrase or an emoji."""
        from alison.engines.oat import slang_entry

        if (entry := slang_entry(typed)) not in await self.slang(guild_id):
            raise AlisonError("No admin has set a tone for that; give it a tone of 0 to make it neutral.")
        return entry

    async def remove_tone(self, guild_id: int, entry: str) -> None:
        """Take an entry out of the slang."""
        await self.app[Notes].remove(guild_id, NAME, NOBODY, [entry])

    def _lexicon(self, model: "oat.Model") -> "oat.Lexicon":
        """The model's lists, with each that the operator has replaced."""
        from alison.engines import oat

        config = self.app.config
        paths = config.sentiment_positive_words, config.sentiment_negative_words
        if not any(paths):
            return model.lexicon
        good, bad = (oat.read_list(config.home / path.expanduser()) if path else None for path in paths)
        # The operator's word outranks the shipped list of the other side.
        return oat.Lexicon(
            {*model.lists[0]} - {word.lower() for word in bad or ()} if good is None else good,
            {*model.lists[1]} - {word.lower() for word in good or ()} if bad is None else bad,
        )
