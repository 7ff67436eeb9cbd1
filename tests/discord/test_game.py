import pytest

from alison.bot import Alison
from alison.services.game import Games
from tests.discord.reading import answer, text_of
from tests.samples import chatter


def labels(message):
    return [button["label"] for button in message.components[0]["components"]]


@pytest.fixture
async def toad(pond, seed):
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("soup"))
    return pond.toad


async def test_a_round_its_reveal_and_a_scoreboard_that_outlives_a_restart(pond, toad, app):
    question = answer(await pond.newt.slash(pond.general, "game who"))
    assert sorted(labels(question)[:4]) == ["captain", "goblin", "grandma", "toad"]
    assert "is running" in text_of(await toad.slash(pond.general, "game who"))
    assert answer(await pond.newt.click(question, label="toad")).ephemeral
    assert "had your guess" in text_of(await pond.newt.click(question, label="goblin"))
    await pond.env.advance_time(31)
    reveal = pond.general.last_message
    right = "That was toad!" in reveal.content
    assert ("1 of 1 got it: newt" if right else "Nobody got it") in reveal.content

    await toad.click(reveal, label="Again")
    await pond.env.advance_time(31)
    assert ["Nobody guessed" in message.content for message in pond.general.history()] == [False, True]

    unfinished = answer(await pond.newt.slash(pond.general, "game who"))
    await pond.env.restart_bot(Alison(app, shard_count=1, guild_ready_timeout=0.01))
    assert "expired" in text_of(await toad.click(unfinished, label="toad"))
    assert f"1. newt: **{right:d}** of 1 right" in text_of(await toad.slash(pond.general, "game scores"))


@pytest.mark.parametrize("revealed", [False, True])
async def test_the_author_strikes_a_real_message(pond, toad, app, monkeypatch, revealed):
    deal = Games.real_or_fake

    async def always_real(games, scope):
        while not (round_ := await deal(games, scope)).real:
            pass
        return round_

    monkeypatch.setattr(Games, "real_or_fake", always_real)
    await toad.slash(pond.general, "game join")
    await pond.admin.slash(pond.general, "game real")
    if revealed:
        await pond.env.advance_time(31)
    assert "can delete this" in text_of(await pond.newt.click(pond.general.last_message, label="Strike"))
    await toad.click(pond.general.last_message, label="Strike")
    await pond.env.advance_time(31)
    assert pond.general.history() == []
    scope = pond.bot.audiences.scope(pond.bot.get_guild(pond.guild.id), pond.general)
    assert len(await app[Games].notes.find(scope, "game", prefix="struck:")) == 1


async def test_opting_out_calls_the_round_off(pond, toad):
    assert "/game join" in text_of(await pond.newt.slash(pond.general, "game real"))
    await toad.slash(pond.general, "game join")
    await pond.newt.slash(pond.general, "game real")
    await toad.slash(pond.general, "privacy optout")
    await pond.env.advance_time(31)
    assert pond.general.last_message.content == "This round is off: its text was withdrawn."
