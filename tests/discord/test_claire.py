import pytest

from alison.services.privacy import Privacy
from alison.store.records import Author
from tests.discord.reading import answer, text_of

QUESTION, ANSWER = "who broke the kettle", "the *heron* did it"
POSTED = r"the \*heron\* did it"


@pytest.fixture
def teach(pond, seed):
    async def teach(prompt, *replies, channel=None):
        where = pond.guild.id, (channel or pond.general).id
        (asked,) = await seed(*where, pond.newt, [prompt])
        await seed(*where, pond.toad, replies, reply_to=asked.id)

    return teach


async def test_it_learns_from_replies_and_answers_every_way_of_asking(pond, teach):
    await pond.admin.slash(pond.general, "admin learn", channel=pond.general, enabled=True)
    asked = await pond.newt.send(pond.general, QUESTION)
    await pond.toad.send(pond.general, ANSWER, reply_to=asked)
    assert pond.general.last_message.content == ANSWER
    result = await pond.newt.slash(pond.general, "reply", text=QUESTION)
    assert (text_of(result), answer(result).ephemeral) == (POSTED, False)

    await teach("why the kettle", "because it leaks")
    await teach("why the pond", "because it is warm")
    await teach("any soup left", "only leek")
    await teach("is the gravel wet", "soaking")
    await pond.newt.send(pond.general, "why?", reply_to=pond.general.last_message)
    assert pond.general.last_message.content == "because it leaks"
    await pond.newt.send(pond.general, f"{pond.bot.user.mention}, any soup left?")
    assert pond.general.last_message.content == "only leek"
    before = len(pond.general.history())
    await pond.newt.send(pond.general, "!reply is the gravel wet", reply_to=pond.general.last_message)
    assert [each.content for each in pond.general.history()[before + 1 :]] == ["soaking"]


async def test_again_gives_another_answer(pond, teach):
    await teach(QUESTION, "the heron did it", "gravity, I expect")
    first = answer(await pond.newt.slash(pond.general, "reply", text=QUESTION))
    second = await pond.toad.click(first, label="Again")
    assert {first.content, text_of(second)} == {"the heron did it", "gravity, I expect"}


async def test_a_dm_and_a_public_channel_get_no_private_text(pond, teach):
    await teach(QUESTION, "zorblat did", channel=pond.staff)
    await pond.newt.user.send_dm(QUESTION)
    said = pond.newt.user.dm_channel.last_message
    assert said.author == pond.bot.user
    assert "zorblat" not in said.content + text_of(await pond.newt.slash(pond.general, "reply", text=QUESTION))
    await pond.admin.slash(pond.general, "admin cog", name="steve", enabled=False)
    assert "`/admin learn`" in text_of(await pond.newt.slash(pond.general, "reply", text=QUESTION))
    assert text_of(await pond.admin.slash(pond.staff, "reply", text=QUESTION)) == "zorblat did"


async def test_it_never_answers_a_bot(pond, teach):
    await teach(QUESTION, ANSWER)
    await pond.admin.slash(pond.general, "admin joinin", chance=100)
    other = pond.guild.add_member(pond.env.create_user("robot", bot=True))
    for text in (QUESTION, f"{pond.bot.user.mention} {QUESTION}"):
        sent = await other.send(pond.general, text)
        assert pond.general.last_message.id == sent.id


async def test_joining_in_is_off_until_set_and_heeds_mute_cooldown_and_opt_outs(app, pond, teach):
    async def joins(member=pond.newt):
        await member.send(pond.general, QUESTION)
        return pond.general.last_message.author == pond.bot.user

    await teach(QUESTION, ANSWER)
    assert not await joins()
    assert "100% of messages" in text_of(await pond.admin.slash(pond.general, "admin joinin", chance=100))
    assert "muted until" in text_of(await pond.admin.slash(pond.general, "admin mute", minutes=5))
    assert not await joins()
    await pond.admin.slash(pond.general, "admin mute", minutes=0)
    await app[Privacy].opt_out(pond.guild.id, Author(pond.admin.id, "heron", "heron"))
    assert not await joins(pond.admin)
    assert await joins()
    assert not await joins()


async def test_a_moderator_traces_an_answer_privately_and_purges_it(pond, teach):
    await teach(QUESTION, ANSWER)
    posted = answer(await pond.newt.slash(pond.general, "reply", text=QUESTION))
    refused = await pond.newt.context_menu(pond.general, "Trace answer", posted)
    assert "Manage Messages" in text_of(refused)
    traced = answer(await pond.admin.context_menu(pond.general, "Trace answer", posted))
    assert traced.ephemeral
    assert all(words in traced.content for words in ("**toad**", POSTED))
    assert "Erased 1 message" in text_of(await pond.admin.click(traced, label="Erase"))
    assert posted.id not in [each.id for each in pond.general.history()]
    assert "heron" not in text_of(await pond.newt.slash(pond.general, "reply", text=QUESTION))
