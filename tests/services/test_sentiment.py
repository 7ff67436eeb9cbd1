import pytest

from alison.errors import AlisonError
from alison.progress import quietly
from alison.services import sentiment
from alison.services.app import App, Scope
from alison.services.privacy import Privacy
from alison.services.retraining import Retraining
from alison.services.sentiment import Sentiment
from alison.store.records import Author

GUILD, GENERAL, STAFF = 1, 10, 11
HERE = Scope(GUILD, frozenset([GENERAL]))
NEWT, TOAD = Author(101, "newt", "newt"), Author(102, "toad", "toad")
FROG, SMILE, RARE = (f"<:{name}:123456789012345678>" for name in ("frog", "smile", "rare"))
PRAISE = ["i love this", "what a great day", "so much fun", "that was amazing", "best soup ever"]
SCORN = ["i hate this", "what an awful day", "so boring", "that was terrible", "worst soup ever"]


async def test_slang_counts_at_once_and_only_in_its_guild(app, monkeypatch):
    oat = app[Sentiment]
    await oat.set_tone(GUILD, "Zorp", -1)
    assert (await oat.scores(HERE, ["so zorp"]))[0] < -0.5
    elsewhere, unknown = await oat.scores(Scope(2, None), ["so zorp", "so blurpf"])
    assert elsewhere == pytest.approx(unknown)
    monkeypatch.setattr(sentiment, "MOST_SLANG", 1)
    await oat.set_tone(GUILD, "zorp", 1)
    assert (await oat.scores(HERE, ["so zorp"]))[0] > 0.5
    for word, tone in (("blorp", 1), ("zorp", 2), ("zorp", float("nan"))):
        with pytest.raises(AlisonError):
            await oat.set_tone(GUILD, word, tone)
    await oat.remove_tone(GUILD, await oat.entry(GUILD, "ZORP"))
    assert await oat.slang(GUILD) == {}


async def test_retraining_learns_emoji_until_a_source_is_forgotten(app, seed):
    oat = app[Sentiment]
    assert "nothing to learn" in await app[Retraining].retrain("sentiment", HERE, quietly)
    await seed(GUILD, GENERAL, NEWT, [f"{text} {FROG}" for text in PRAISE] + [FROG, f"das ist nicht gut {FROG}"])
    await seed(GUILD, GENERAL, TOAD, [f"{SMILE} {text}" for text in SCORN] + [f"great {RARE}"])
    await seed(GUILD, STAFF, TOAD, [f"{text} {RARE}" for text in SCORN])
    report = await app[Retraining].retrain("sentiment", HERE, quietly)
    assert ":frog: +0." in report
    assert ":smile: -0." in report
    assert report.count("from 5 messages") == 2
    assert "rare" not in report
    verdicts = await oat.verdicts(HERE, [FROG, SMILE, "frog"])
    assert [each.label for each in verdicts] == ["positive", "negative", "neutral"]
    assert await oat.learned(Scope(GUILD, frozenset())) == {}

    await oat.set_tone(GUILD, FROG, -1)
    assert (await oat.verdicts(HERE, [FROG]))[0].label == "negative"
    await app[Privacy].forget(GUILD, TOAD)
    assert (await oat.verdicts(HERE, [SMILE]))[0].label == "positive"


async def test_mood_takes_the_latest_english_of_one_place(app, seed):
    await seed(GUILD, GENERAL, TOAD, SCORN * 4)
    await seed(GUILD, GENERAL, NEWT, [*PRAISE * 9, *["das ist nicht gut"] * 5])
    await seed(GUILD, GENERAL, TOAD, SCORN, thread_id=77)
    await seed(GUILD, STAFF, TOAD, SCORN)
    mood = await app[Sentiment].mood(HERE, GENERAL)
    assert (mood.label, mood.labels, mood.authors) == ("positive", {"positive": 45}, {NEWT.id})
    assert (await app[Sentiment].mood(HERE, GENERAL, 77)).labels == {"negative": 5}
    with pytest.raises(AlisonError, match="no messages"):
        await app[Sentiment].mood(HERE, STAFF)


async def test_the_operator_can_replace_a_list(config):
    (config.home / "good.txt").write_text("soup\nAwful\n")
    async with App(config.model_copy(update={"sentiment_positive_words": config.home / "good.txt"})) as app:
        (verdict,) = await app[Sentiment].verdicts(HERE, ["great soup, awful bread, terrible tea"], classic=True)
    assert verdict.tally == (["soup", "awful"], ["terrible"])
