"""STEVE's answers."""

import asyncio
import random
import re
from collections.abc import Iterable

from alison.engines import steve
from alison.engines.language import is_english
from alison.engines.wrtt.words import fingerprint
from alison.errors import AlisonError
from alison.services.app import Scope, Service
from alison.services.models import Models
from alison.text import clean

NAME = "steve"

# A network that guesses might agree with these, so they never reach it.
_DESPAIR = re.compile(
    r"\b(?:suicidal|(?:kill|hurt|harm|cut|hang)\w* myself|end\w* my (?:own )?life|(?:commit\w*|about) suicide(?! squad)"
    r"|(?:^|(?:gonna|wanna|might|will|just|(?:want|going|about) to) )(?:kms|end it all)"
    r"|i (?:\w+ )?(?:want to|wanna) die|(?:want to|wanna) (?:live|be alive) any ?more)\b",
    re.IGNORECASE,
)
_COMFORT = "I'm only a bot, but if you mean that, please talk to someone you trust or call a crisis line. You matter."


class NoAnswerError(AlisonError):
    """STEVE has nothing to say to this."""


class Steve(Service):
    """The guild's own sandwich if it may be used, and otherwise the one for everybody."""

    async def answer(
        self, scope: Scope, prompt: str, rng: random.Random | None = None, recent: Iterable[int] = ()
    ) -> str:
        """A generated reply, free of the guild's blocked words. `recent` holds the fingerprints of ones to avoid."""
        if not prompt.strip():
            raise NoAnswerError("Give STEVE something to answer.")
        if _DESPAIR.search(prompt):
            return _COMFORT
        models, blocked = self.app[Models], self.app.settings.blocklist(scope.guild_id)
        network = await models.load(NAME, await models.own(NAME, scope) or models.base(NAME), steve.Network)
        avoided = frozenset(recent)

        def think() -> str | None:
            text = clean(prompt)
            if not is_english(text):
                raise NoAnswerError("STEVE only knows English; try him in that.")
            return steve.answer(
                network,
                text,
                rng or random.Random(),
                accept=lambda said: not blocked.found(said),
                stale=lambda said: fingerprint(said) in avoided,
            )

        if (text := await asyncio.to_thread(think)) is None:
            raise NoAnswerError("STEVE is lost for words; try putting it another way.")
        return text
