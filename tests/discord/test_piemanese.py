from tests.discord.reading import answer, text_of


async def translated(member, channel, text):
    return text_of(await member.slash(channel, "translate", text=text))


async def test_every_way_to_ask_marks_the_changed_words(pond):
    assert await translated(pond.newt, pond.general, "wat is *that*") == "**what** is \\*that\\*"
    assert text_of(await pond.newt.user.slash("translate", text="thx")) == "**thanks**"
    message = await pond.toad.send(pond.general, "see u soon")
    menu = await pond.newt.context_menu(pond.general, "Translate", message)
    assert text_of(menu) == "see **you** soon"
    assert answer(menu).ephemeral
    await pond.newt.send(pond.general, "!translate", reply_to=message)
    assert pond.general.last_message.content == "see **you** soon"
    await pond.newt.send(pond.general, "!translate")
    assert "reply to a message" in pond.general.last_message.content
    await pond.toad.slash(pond.general, "privacy optout")
    assert "opted out" in text_of(await pond.newt.context_menu(pond.general, "Translate", message))


async def test_spoilers_stay_hidden_and_long_texts_arrive_whole(pond):
    shown = await translated(pond.newt, pond.general, "u know ||he did it||")
    assert shown == "||**you** know he did it||"
    long = answer(await pond.newt.slash(pond.general, "translate", text="thx m8 " * 850))
    assert long.content.startswith("thanks mate thanks")
    assert [each.filename for each in long.attachments] == ["translation.txt"]


async def test_members_teach_for_themselves_and_admins_for_anyone(pond):
    assert answer(await pond.newt.slash(pond.general, "teach", source="zorblat", english="soup")).ephemeral
    assert await translated(pond.newt, pond.general, "zorblat") == "**soup**"
    assert "soup" not in await translated(pond.toad, pond.general, "zorblat")
    for whose in ({"member": pond.toad}, {"server": True}):
        refused = await pond.newt.slash(pond.general, "teach", source="zorblat", english="soup", **whose)
        assert "Manage Server" in text_of(refused)
    assert "Manage Server" in text_of(await pond.toad.slash(pond.general, "dialect list", member=pond.newt))
    await pond.admin.slash(pond.general, "teach", source="zorblat", english="stew", server=True)
    assert await translated(pond.toad, pond.general, "zorblat") == "**stew**"
    assert text_of(await pond.newt.slash(pond.general, "dialect list")) == "1 pair for you:\nzorblat → soup"
    (offered,) = await pond.newt.autocomplete(pond.general, "dialect remove", "source", "zor")
    asked = await pond.newt.slash(pond.general, "dialect remove", source=offered["value"])
    await pond.newt.click(answer(asked), label="Remove")
    assert await translated(pond.newt, pond.general, "zorblat") == "**stew**"


async def test_a_correction_keeps_to_its_audience_and_goes_with_its_message(pond):
    message = await pond.admin.send(pond.staff, "i luv zorblat")
    shown = answer(await pond.admin.context_menu(pond.staff, "Translate", message))
    form = await pond.admin.click(shown, label="Correct this")
    await pond.admin.submit_modal(form, {"source": "i luv zorblat", "english": "i love soup"})
    assert await translated(pond.admin, pond.staff, "zorblat") == "**soup**"
    assert "soup" not in await translated(pond.admin, pond.general, "zorblat")
    await pond.admin.delete(message)
    assert "soup" not in await translated(pond.admin, pond.staff, "zorblat")


async def test_only_the_writer_corrects_typed_text(pond):
    shown = answer(await pond.newt.slash(pond.general, "translate", text="zorblat"))
    assert "Only the writer" in text_of(await pond.toad.click(shown, label="Correct this"))
    form = await pond.newt.click(shown, label="Correct this")
    assert "no word" in text_of(await pond.newt.submit_modal(form, {"source": "zorblat", "english": "..."}))


async def test_a_chosen_member_is_translated_until_they_decline(pond):
    async def reply_to(member, text):
        sent = await member.send(pond.general, text)
        return None if pond.general.last_message.id == sent.id else pond.general.last_message

    await pond.admin.slash(pond.general, "admin translate", member=pond.toad)
    assert not await reply_to(pond.newt, "see u soon")
    assert not await reply_to(pond.toad, "see you soon")
    gone = await pond.toad.send(pond.general, "thx")
    assert pond.general.last_message.content == "**thanks**"
    await pond.toad.delete(gone)
    assert pond.general.last_message.content == "see you soon"
    reply = await reply_to(pond.toad, "see u soon")
    assert "Only the translated" in text_of(await pond.newt.click(reply, label="Stop translating me"))
    await pond.toad.click(reply, label="Stop translating me")
    assert "declined" in text_of(await pond.admin.slash(pond.general, "admin translate", member=pond.toad))
    assert not await reply_to(pond.toad, "see u soon")
    await pond.toad.slash(pond.general, "dialect automatic", enabled=True)
    assert await reply_to(pond.toad, "see u soon")
