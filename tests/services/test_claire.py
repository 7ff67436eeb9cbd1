import asyncio
import random

import pytest

from alison.progress import quietly
from alison.services import claire
from alison.services.app import Scope
from alison.services.cache import Cache
from alison.services.claire import Claire, Conversation
from alison.services.learning import Learning
from alison.services.privacy import Privacy
from alison.services.retraining import Retraining
from alison.services.settings import BLOCKED_WORDS
from alison.services.steve import NoAnswerError, Steve
from alison.store.records import Author, Message

GUILD, OPEN, STAFF = 5, 10, 11
HERE = Scope(GUILD, frozenset([OPEN]))
NEWT, TOAD = Author(1, "newt", "newt"), Author(2, "toad", "toad")
QUESTION, ANSWER = "who broke the kettle", "the heron did it"


@pytest.fixture
async def hear(app):
    for channel in (OPEN, STAFF):
        await app[Learning].enable(GUILD, channel, str(channel), True)

    def hear(message_id, author, text, reply_to=None, channel=OPEN, edit=False):
        message = Message(GUILD, message_id, channel, None, author.id, 1000, text, reply_to)
        (app[Learning].hear_edit if edit else app[Learning].hear)(message, author)

    return hear


@pytest.fixture
def ask(app):
    async def ask(prompt=QUESTION, scope=HERE):
        try:
            return (await app[Claire].answer(scope, prompt, steve=False)).text
        except NoAnswerError:
            return None

    return ask


@pytest.mark.parametrize("order", [1, -1])
async def test_a_pair_is_usable_at_once_whichever_side_comes_first(hear, ask, order):
    for message in [(100, NEWT, QUESTION), (101, TOAD, ANSWER, 100)][::order]:
        assert await ask() is None
        hear(*message)
    assert await ask() == ANSWER
    assert await ask(scope=Scope(GUILD + 1, None)) is None


@pytest.mark.parametrize("order", [1, -1])
async def test_answering_oneself_makes_no_pair(hear, ask, order):
    for message in [(100, NEWT, QUESTION), (101, NEWT, ANSWER, 100)][::order]:
        hear(*message)
        assert await ask() is None


@pytest.mark.parametrize("channels", [(OPEN, STAFF), (STAFF, OPEN)])
async def test_both_sides_must_be_within_the_audience(hear, ask, channels):
    hear(100, NEWT, QUESTION, channel=channels[0])
    hear(101, TOAD, ANSWER, 100, channel=channels[1])
    assert await ask() is None
    assert await ask(scope=Scope(GUILD, frozenset(channels))) == ANSWER


@pytest.mark.parametrize("member", [NEWT, TOAD])
async def test_a_pair_goes_when_either_author_opts_out(app, hear, ask, member):
    hear(100, NEWT, QUESTION)
    hear(101, TOAD, ANSWER, 100)
    assert await ask() == ANSWER
    await app[Privacy].opt_out(GUILD, member)
    assert await ask() is None
    assert await ask(scope=Scope(GUILD, None)) is None


async def test_the_pool_follows_any_run_of_arrivals_edits_and_deletions(app, hear, ask):
    rng, stored, waiting = random.Random(1), {}, list(range(100, 116))
    rng.shuffle(waiting)
    words = iter(range(10**6))
    gone = []
    for _ in range(30):
        for _ in range(rng.randint(1, 2)):
            edit = bool(stored) and (not waiting or rng.random() < 0.5)
            number = rng.choice(list(stored)) if edit else waiting.pop()
            gone += [stored.pop(number)] if edit else []
            if edit and rng.random() < 0.2:
                app[Learning].hear_deletion(GUILD, [number])
            else:
                stored[number] = f"w{next(words)}"
                hear(number, (NEWT, TOAD)[number % 2], stored[number], number - 1, edit=edit)
        for number in rng.sample(list(stored), min(3, len(stored))):
            assert await ask(stored[number]) == stored.get(number + 1)
        assert not gone or await ask(gone[-1]) is None


async def test_steve_answers_only_english_that_the_pool_cannot(app, hear, monkeypatch):
    async def steve(*_):
        return "from steve"

    async def answer(prompt, conversation=None):
        return (await app[Claire].answer(HERE, prompt, conversation)).text

    monkeypatch.setattr(Steve, "answer", steve)
    assert await answer("hello") == "from steve"
    with pytest.raises(NoAnswerError, match="only English"):
        await answer("где моя кошка")
    hear(100, NEWT, QUESTION)
    hear(101, TOAD, ANSWER, 100)
    hear(102, NEWT, "где моя кошка")
    hear(103, TOAD, "на крыше", 102)
    conversation = Conversation()
    assert [await answer(QUESTION, conversation) for _ in range(2)] == [ANSWER, "from steve"]
    assert await answer("explain the offside rule") == "from steve"
    assert await answer("кошка пропала") == "на крыше"


async def test_blocked_words_are_avoided_and_retraining_keeps_the_pairs(app, hear, ask):
    assert "nothing to learn" in await app[Retraining].retrain("claire", HERE, quietly)
    hear(100, NEWT, QUESTION)
    hear(101, TOAD, ANSWER, 100)
    hear(102, TOAD, "gravity, I expect", 100)
    await app.settings.set(GUILD, BLOCKED_WORDS, ("heron",))
    assert await ask() == "gravity, I expect"
    assert "2 reply pairs" in await app[Retraining].retrain("claire", HERE, quietly)
    assert await ask() == "gravity, I expect"


async def test_a_large_pool_answers_from_a_sample_before_it_is_indexed(app, hear, ask, monkeypatch):
    monkeypatch.setattr(claire, "LARGE", 0)
    monkeypatch.setattr(claire, "_SAMPLED_MESSAGES", 2)
    hear(98, NEWT, QUESTION, channel=STAFF)
    hear(99, TOAD, "the staff did it", 98)
    hear(100, NEWT, QUESTION)
    hear(101, TOAD, ANSWER, 100)
    hear(102, NEWT, "any soup left")
    hear(103, TOAD, "only leek", 102)
    assert await ask("100% WHO broke the Kettle_?") == ANSWER
    assert not app[Cache].ready(claire.POOLS, await app.select(HERE))
    await asyncio.gather(*app._tasks)
    assert app[Cache].ready(claire.POOLS, await app.select(HERE))
