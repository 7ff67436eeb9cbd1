import pytest

from alison.errors import AlisonError
from alison.services.app import Scope
from alison.services.learning import Learning
from alison.services.privacy import Privacy
from alison.services.settings import BLOCKED_WORDS
from alison.services.stats import UTC_OFFSET, Board, Stats, service
from alison.store.records import Author

NEWT, TOAD = Author(11, "newt", "newt"), Author(12, "toad", "toad")
OPEN, STAFF = Scope(1, frozenset([5])), Scope(1, frozenset([5, 6]))
HAPPY, GLUM = "I definitely love this wonderful soup 🐸", "maybe, I guess, this awful gruel might be terrible?"


@pytest.fixture
async def stats(app, seed):
    await seed(1, 5, NEWT, [HAPPY] * 6)
    await seed(1, 5, TOAD, [GLUM] * 5, time=1_700_200_000_000)
    await seed(1, 6, NEWT, ["secret soup"] * 2)
    await seed(2, 7, NEWT, ["foreign soup"])
    return app[Stats]


async def test_a_members_figures(app, stats):
    await app.settings.set(1, UTC_OFFSET, 5.5)
    profile = await stats.member(OPEN, NEWT)
    assert (profile.messages, profile.emoji, profile.basis) == (6, [("🐸", 6)], "")
    assert dict(profile.words) == dict.fromkeys(["definitely", "love", "wonderful", "soup"], 6)
    assert "soup" in profile.distinctive
    assert (profile.hours[3], profile.zone) == (6, "UTC+5.5")
    assert profile.sentiment > 0 > (await stats.member(OPEN, TOAD)).sentiment


async def test_a_narrower_audience_is_not_counted(stats):
    assert [(await stats.server(scope)).messages for scope in (OPEN, STAFF)] == [11, 13]
    assert [(await stats.word(scope, "SOUP")).total for scope in (OPEN, STAFF)] == [6, 8]
    assert (await stats.word(STAFF, "soup", 6)).total == 2
    for request in (stats.server(OPEN, 6), stats.word(OPEN, "soup", 6)):
        with pytest.raises(AlisonError, match="nothing from that channel"):
            await request


async def test_one_members_channel_does_not_reveal_their_scores(stats):
    assert (await stats.server(STAFF, 6)).sentiment is None
    assert (await stats.server(STAFF, 5)).sentiment is not None


async def test_what_is_removed_blocked_or_opted_out_does_not_appear(app, seed, stats):
    await seed(1, 5, NEWT, ["@toad toad"] * 9)
    app[Learning].hear_deletion(1, [1])
    await app[Privacy].opt_out(1, TOAD)
    await app.settings.set(1, BLOCKED_WORDS, ("soup",))
    profile = await stats.server(OPEN)
    assert (profile.messages, profile.authors) == (14, 1)
    assert dict(profile.words) == dict.fromkeys(["definitely", "love", "wonderful"], 5)
    assert "toad" not in profile.distinctive
    with pytest.raises(AlisonError, match="opted out"):
        await stats.member(OPEN, TOAD)
    with pytest.raises(AlisonError, match="blocked"):
        await stats.word(OPEN, "soooup")


async def test_a_sample_is_stated_and_scaled(app, seed, monkeypatch):
    monkeypatch.setattr(service, "MOST_READ", 100)
    monkeypatch.setattr(service, "MOST_SCORED", 20)
    await seed(1, 5, NEWT, ["we ate soup", "we ate moss"] * 500)
    profile = await app[Stats].member(OPEN, NEWT)
    assert profile.messages == 1000
    assert 400 < dict(profile.words)["soup"] < 600
    assert f"sample of {profile.read} messages" in profile.basis
    assert "sample of 20 English messages" in profile.basis
    assert (await app[Stats].word(OPEN, "soup")).total == 500


async def test_words_in_any_script_with_or_without_a_time(app, seed, monkeypatch):
    monkeypatch.setattr("alison.store.stats._STRETCH", 1)
    await seed(1, 5, NEWT, ["Суп", "СУП и CAFÉ", "100% суп", "1000"])
    await seed(1, 5, NEWT, ["суп"], time=None)
    soup = await app[Stats].word(OPEN, "суп")
    assert (soup.total, soup.series.values) == (4, [3])
    assert [(await app[Stats].word(OPEN, word)).total for word in ("café", "100%", "_")] == [1, 1, 0]


async def test_the_board_ranks_only_those_who_joined(app, stats):
    board = app[Board]

    async def names():
        ranking = await board.ranking(OPEN)
        assert [name for name, _ in ranking.confident] == [name for name, _ in ranking.positive]
        return [name for name, _ in ranking.positive]

    assert await names() == []
    await board.join(1, TOAD.id)
    await board.join(1, NEWT.id)
    assert await names() == ["newt", "toad"]
    await board.leave(1, NEWT.id)
    assert await names() == ["toad"]
    await app[Privacy].opt_out(1, TOAD)
    assert await names() == []
