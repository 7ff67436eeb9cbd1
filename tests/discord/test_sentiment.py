from tests.discord.reading import answer, text_of

PRAISE = ["i love this", "what a great day", "so much fun"]


def reactions(pond, message):
    (found,) = [each for each in pond.general.history() if each.id == message.id]
    return [str(reaction.emoji) for reaction in found.reactions]


async def test_a_verdict_shows_its_working(pond):
    result = await pond.newt.slash(pond.general, "sentiment", text="the *soup* is not good @everyone")
    shown = text_of(result)
    assert not answer(result).ephemeral
    for part in ("Negative", "░", r"\*soup\*", "not (-", "Positive words\ngood", "Total 1 · Average 1.00 · Adjusted 2"):
        assert part in shown
    assert "@everyone" not in shown
    assert "great ×1000" in text_of(await pond.newt.slash(pond.general, "sentiment", text="great " * 1000))
    await pond.newt.send(pond.general, "!sentiment die Sonne war hell und schön")
    assert "Not English" in text_of(pond.general.last_message)


async def test_a_message_is_judged_privately_and_with_consent(pond):
    message = await pond.toad.send(pond.general, "this slaps")
    result = await pond.newt.context_menu(pond.general, "Sentiment", message)
    assert answer(result).ephemeral
    assert "😊 Positive" in text_of(result)
    await pond.toad.slash(pond.general, "privacy optout")
    assert "opted out" in text_of(await pond.newt.context_menu(pond.general, "Sentiment", message))


async def test_a_mood_is_public_unless_it_is_one_members(pond, seed):
    assert "`/admin learn`" in text_of(await pond.newt.slash(pond.general, "sentiment"))
    await seed(pond.guild.id, pond.general.id, pond.toad, PRAISE)
    assert answer(await pond.newt.slash(pond.general, "sentiment")).ephemeral
    await pond.newt.send(pond.general, "!sentiment")
    assert "privately" in text_of(pond.general.last_message)
    await seed(pond.guild.id, pond.general.id, pond.admin, ["i hate this"])
    result = await pond.newt.slash(pond.general, "sentiment")
    assert not answer(result).ephemeral
    assert "The mood here is positive" in text_of(result)
    assert "last 4 messages" in text_of(result)
    await pond.toad.slash(pond.general, "privacy optout")
    assert "The mood here is negative" in text_of(await pond.newt.slash(pond.general, "sentiment"))


async def test_reacts_only_to_strong_feeling_that_names_the_bot(pond):
    await pond.toad.slash(pond.general, "privacy optout")
    for member, text, expected in (
        (pond.newt, "i love you, Alison!", ["🥰"]),
        (pond.newt, f"{pond.bot.user.mention} you are the worst", ["💔"]),
        (pond.newt, "alison what time is it", []),
        (pond.newt, "i love you", []),
        (pond.newt, "alison, die Sonne war hell und schön", []),
        (pond.toad, "i love you, Alison!", []),
    ):
        assert reactions(pond, await member.send(pond.general, text)) == expected, text
    await pond.admin.slash(pond.general, "admin settings", name="reactions", value="off")
    assert reactions(pond, await pond.newt.send(pond.general, "i love you, Alison!")) == []


async def test_admins_keep_the_slang(pond):
    await pond.admin.slash(pond.general, "admin slang set", word="Zorp", tone=-1.0)
    assert "😞 Negative" in text_of(await pond.newt.slash(pond.general, "sentiment", text="that was zorp"))
    assert "-1.00 zorp" in text_of(await pond.admin.slash(pond.general, "admin slang list"))
    asked = await pond.admin.slash(pond.general, "admin slang remove", word="zorp")
    await pond.admin.click(answer(asked), label="Remove")
    assert "no such slang" in text_of(await pond.admin.slash(pond.general, "admin slang list"))
