import re

from alison.progress import quietly
from alison.services.app import Scope
from alison.services.ratings import Ratings
from alison.services.retraining import Retraining
from tests.discord.reading import answer, text_of


def score(shown):
    return float(re.search(r"Confidence (\d\.\d) of 5", text_of(shown))[1])


async def kept(app, pond):
    return [(each.text, each.value) for each in await app[Ratings].given(Scope(pond.guild.id, None))]


async def test_the_answer_shows_score_gauge_and_reasons(pond):
    result = await pond.newt.slash(pond.general, "confidence", text="maybe the ferry leaves at noon")
    assert score(result) < 3
    assert "█░" in text_of(result)
    assert "Lowered by\nmaybe `-" in text_of(result)
    assert not answer(result).ephemeral
    await pond.newt.send(pond.general, "!confidence superb")
    assert re.search(r"In the dictionary: \d\.\d\d\nIt was .*“\w+”", text_of(pond.general.last_message))


async def test_awkward_input_gets_a_clear_answer(pond):
    for text, expected in {
        "Das ist wirklich ein sehr schönes Haus": "English",
        "مرحبا كيف حالك اليوم": "English",
        "||secret||": "no words",
        "😎": "of 5",
        "I am": "Nothing much",
    }.items():
        assert expected in text_of(await pond.newt.slash(pond.general, "confidence", text=text))
    long = await pond.newt.slash(pond.general, "confidence", text="I am the best. " * 400)
    assert score(long) > 4
    assert not answer(long).components
    assert not answer(await pond.newt.user.slash("confidence", text="I am the best")).components


async def test_buttons_keep_one_rating_a_member_and_retraining_moves_the_score(pond, app):
    text = r"the *turnips* are ready \o/ @everyone"
    shown = answer(await pond.newt.slash(pond.general, "confidence", text=text))
    assert await kept(app, pond) == []
    await pond.toad.click(shown, label="5")
    await pond.toad.click(shown, label="1")
    pressed = await pond.newt.click(shown, label="2")
    assert "2 ratings average 1.5" in text_of(pressed)
    assert answer(pressed).ephemeral
    assert await kept(app, pond) == [(text, 1), (text, 2)]
    await app[Retraining].retrain("confidence", Scope(pond.guild.id, None), quietly)
    assert score(await pond.newt.slash(pond.general, "confidence", text=text)) < score(shown) - 1
    assert "added 2 ratings" in text_of(await pond.newt.slash(pond.general, "confidence", text="turnips"))
    await pond.bot.get_channel(pond.general.id).get_partial_message(shown.id).delete()
    await pond.env.settle()
    assert await kept(app, pond) == []


async def test_the_menu_is_private_and_rates_only_learned_messages(pond, app):
    earlier = await pond.toad.send(pond.general, "I am the worst")
    shown = answer(await pond.newt.context_menu(pond.general, "Confidence", earlier))
    assert shown.ephemeral
    assert not shown.components
    await pond.admin.slash(pond.general, "admin learn", channel=pond.general, enabled=True)
    message = await pond.toad.send(pond.general, "I am the best")
    shown = answer(await pond.newt.context_menu(pond.general, "Confidence", message))
    await pond.newt.click(shown, label="4")
    assert await kept(app, pond) == [("I am the best", 4)]
    await pond.toad.edit(message, "I am not")
    assert "changed or withdrawn" in text_of(await pond.newt.click(shown, label="4"))
    assert await kept(app, pond) == []
    await pond.toad.slash(pond.general, "privacy optout")
    assert "opted out" in text_of(await pond.newt.context_menu(pond.general, "Confidence", message))
