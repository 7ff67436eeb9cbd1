"""Translates texts in their speaker's dialect."""

import asyncio
import json
from collections import OrderedDict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from alison.engines.piemanese.tokens import Pair, Translation
from alison.errors import AlisonError
from alison.services.app import App, Scope, Service
from alison.services.consent import Consents
from alison.services.models import Models
from alison.services.piemanese._teaching import COG, Teaching
from alison.store.records import Author

if TYPE_CHECKING:
    from alison.engines.piemanese.dialect import Dialect
    from alison.engines.piemanese.translator import Translator

LEANS = "leans.json"
"""A guild's retrained model: for each speaker, how much more readily their words are changed."""
LONGEST = 200_000

_MOST_DIALECTS = 16
_Lessons = tuple[tuple[Pair, ...], tuple[Pair, ...], float]


def _load(folder: Path) -> "Translator":
    from alison.engines.piemanese.translator import Translator

    return Translator.load(folder)


def _load_leans(folder: Path) -> dict[str, float]:
    return dict(json.loads((folder / LEANS).read_text(encoding="utf-8")))


class Translating(Service):
    """Webspeak to English."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._dialects: OrderedDict[_Lessons, Dialect] = OrderedDict()

    async def translator(self) -> "Translator":
        """The model that every guild shares."""
        models = self.app[Models]
        return await models.load(COG, models.base(COG), _load)

    async def lean(self, scope: Scope, speaker_id: int) -> float:
        """What the guild's last retraining found for the speaker."""
        models = self.app[Models]
        folder = await models.own(COG, scope)
        return (await models.load(COG, folder, _load_leans)).get(str(speaker_id), 0.0) if folder else 0.0

    async def translate(
        self,
        scope: Scope,
        texts: Sequence[str],
        speaker: Author | None = None,
        *,
        bold: bool = False,
        classic: bool = False,
    ) -> list[Translation]:
        """Translate with what was taught for the guild and for the speaker."""
        if any(len(text) > LONGEST for text in texts):
            raise AlisonError(f"A text is over {LONGEST:,} characters long; give one message a line.")
        translator, dialect = await self.translator(), await self._dialect(scope, speaker)
        return await asyncio.to_thread(translator.translate, texts, dialect, bold=bold, classic=classic)

    async def translate_message(self, scope: Scope, text: str, author: Author) -> Translation:
        """Translate what a member wrote, if they allow their words to be used."""
        await self.app[Consents].require(scope.guild_id, author.id)
        return (await self.translate(scope, [text], author))[0]

    async def _dialect(self, scope: Scope, speaker: Author | None) -> "Dialect":
        """The pairs are read each time, so teaching and forgetting by any process count at once."""
        from alison.engines.piemanese.dialect import UNTAUGHT, Dialect

        teaching = self.app[Teaching]
        own = tuple(await teaching.pairs(scope, speaker)) if speaker else ()
        shared = tuple(await teaching.pairs(scope, None))
        if not (own or shared):
            return UNTAUGHT
        lessons = (own, shared, await self.lean(scope, speaker.id) if speaker and own else 0.0)
        dialect = self._dialects.pop(lessons, None) or await asyncio.to_thread(Dialect, *lessons)
        self._dialects[lessons] = dialect
        if len(self._dialects) > _MOST_DIALECTS:
            self._dialects.popitem(last=False)
        return dialect
