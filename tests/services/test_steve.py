import random
import sys

import pytest

from alison.errors import AlisonError
from alison.progress import quietly
from alison.services.app import App, Scope
from alison.services.models import Models
from alison.services.privacy import Privacy
from alison.services.retraining import Retraining
from alison.services.settings import BLOCKED_WORDS
from alison.services.steve import NoAnswerError, Steve
from alison.store.records import Author

GUILD, OPEN, HIDDEN = 1, 10, 11
SCOPE = Scope(GUILD, frozenset({OPEN}))
NEWT, TOAD = Author(5, "newt", "newt"), Author(6, "toad", "toad")


async def test_blocked_words_are_avoided(app):
    first = await app[Steve].answer(SCOPE, "who are you", random.Random(0))
    await app.settings.set(GUILD, BLOCKED_WORDS, ("steve",))
    assert "Steve" in first
    assert "Steve" not in await app[Steve].answer(SCOPE, "who are you", random.Random(0))


@pytest.mark.parametrize(("prompt", "message"), [(" ", "something to answer"), ("Привет, как у тебя дела?", "English")])
async def test_what_he_cannot_answer_gets_a_plain_message(app, prompt, message):
    with pytest.raises(NoAnswerError, match=message):
        await app[Steve].answer(SCOPE, prompt)


async def test_talk_of_self_harm_is_never_left_to_the_network(app):
    for prompt in (
        "honestly I just want to die",
        "thinking of hurting myself",
        "kms",
        "gonna kms",
        "I might end it all",
    ):
        assert (await app[Steve].answer(SCOPE, prompt)).startswith("I'm only a bot, but")
    for prompt in ("What about Suicide Squad?", "How many kms is it?", "In the end it all worked out"):
        assert "crisis" not in await app[Steve].answer(SCOPE, prompt, random.Random(0))


async def test_retraining_needs_discords_permission(app):
    with pytest.raises(AlisonError, match="discord_training_permission"):
        await app[Retraining].retrain("steve", SCOPE, quietly)


async def test_retraining_without_torch_says_how_to_install_it(app, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("alison.training.steve")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(AlisonError, match=r"pip install.*train"):
        await app[Retraining].retrain("steve", Scope(0, None), quietly)


async def test_retraining_takes_visible_pairs_only_and_is_withdrawn_on_forgetting(app: App, seed):
    app.config = app.config.model_copy(update={"discord_training_permission": True})
    for channel in (HIDDEN, OPEN):
        assert "nothing to learn" in await app[Retraining].retrain("steve", SCOPE, quietly)
        (asked,) = await seed(GUILD, channel, NEWT, ["who broke the kettle"])
        await seed(GUILD, channel, TOAD, ["the heron did it"] * 60, reply_to=asked.id)
    report = await app[Retraining].retrain("steve", SCOPE, quietly)
    assert "54 reply pairs" in report
    assert "is serving" in report
    assert await app[Models].own("steve", SCOPE)
    assert not await app[Models].own("steve", Scope(GUILD, frozenset({HIDDEN})))
    assert await app[Steve].answer(SCOPE, "who broke the kettle", random.Random(0)) == "The heron did it"
    await app[Privacy].forget(GUILD, NEWT)
    assert not await app[Models].own("steve", SCOPE)
