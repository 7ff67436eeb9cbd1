import pytest

from alison.errors import AlisonError
from alison.progress import quietly
from alison.services.app import Scope
from alison.services.confidence import Confidence
from alison.services.learning import Learning
from alison.services.privacy import Privacy
from alison.services.ratings import Ratings
from alison.services.retraining import Retraining
from alison.store.records import Author, Match, Message

GUILD, CHANNEL = 1, 10
HERE = Scope(GUILD, frozenset({CHANNEL}))
NEWT, TOAD = Author(5, "newt", "newt"), Author(6, "toad", "toad")
TEXT = "the zorblat is ready"


async def score(app, scope=HERE):
    return (await app[Confidence].scores(scope, [TEXT]))[0]


@pytest.fixture
async def rated(app, seed):
    """Newt's message, which Toad has rated 1, and its score before the retraining."""
    (message,) = await seed(GUILD, CHANNEL, NEWT, [TEXT])
    await app[Ratings].rate(HERE, message, "general", TOAD.id, 1)
    before = await score(app)
    assert "1 rating of 1 sentence" in await app[Retraining].retrain("confidence", HERE, quietly)
    assert await score(app) < before - 1
    return message, before


async def test_bulk_scores_keep_their_order_and_skip_other_languages(app):
    texts = ["I am the best", "Je ne sais pas ce que tu veux dire", "", "I am the worst", "I am the best"]
    best, french, empty, worst, again = await app[Confidence].scores(HERE, texts)
    assert (french, empty, again) == (None, 3, best)
    assert best > 4 > 2.2 > worst


async def test_ratings_stay_within_their_guild_and_audience(app, rated):
    _, before = rated
    assert await score(app, Scope(2, None)) == await score(app, Scope(GUILD, frozenset({11}))) == before


async def test_a_member_has_one_rating_and_later_ones_wait(app, rated):
    message, _ = rated
    folded = await score(app)
    assert await app[Ratings].rate(HERE, message, "general", 7, 5) == [1, 5]
    assert await app[Ratings].rate(HERE, message, "general", 7, 4) == [1, 4]
    assert await score(app) == folded


@pytest.mark.parametrize("how", ["delete", "channel", "purge", "author forgets", "rater forgets", "author opts out"])
async def test_every_removal_undoes_a_rating_at_once(app, rated, how):
    message, before = rated
    learning, privacy = app[Learning], app[Privacy]
    if how == "delete":
        learning.hear_deletion(GUILD, [message.id])
    elif how == "channel":
        learning.hear_channel_deletion(GUILD, CHANNEL)
    elif how == "purge":
        await privacy.purge(GUILD, Match(), "zorblat")
    elif how == "author opts out":
        await privacy.opt_out(GUILD, NEWT)
    else:
        await privacy.forget(GUILD, NEWT if how == "author forgets" else TOAD)
    assert await score(app) == before
    with pytest.raises(AlisonError):
        await app[Ratings].rate(HERE, message, "general", TOAD.id, 1)
    if how in ("purge", "author forgets"):
        assert not any(b"zorblat" in file.read_bytes() for file in app.config.home.rglob("*") if file.is_file())


async def test_opting_in_again_does_not_make_old_sentences_ratable(app, rated):
    message, _ = rated
    await app[Privacy].opt_out(GUILD, NEWT)
    await app[Privacy].opt_in(GUILD, NEWT)
    with pytest.raises(AlisonError, match="withdrawn"):
        await app[Ratings].rate(HERE, message, "general", TOAD.id, 1)


async def test_a_typed_sentence_cannot_be_rated_back_after_a_purge_of_its_phrase(app):
    typed = Message(GUILD, 99, CHANNEL, None, NEWT.id, 1000, TEXT, None)
    assert await app[Ratings].rate(HERE, typed, "general", TOAD.id, 2) == [2]
    await app[Privacy].purge(GUILD, Match(), "zorblat")
    with pytest.raises(AlisonError, match="withdrawn"):
        await app[Ratings].rate(HERE, typed, "general", TOAD.id, 2)
    assert await app[Ratings].given(HERE) == []
