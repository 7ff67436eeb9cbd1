import discord

from alison.engines.drawing import card
from tests.discord.reading import answer, text_of
from tests.samples import chatter


async def test_a_card_is_marked_described_and_can_be_deleted(pond, seed):
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("soup"))
    message = answer(await pond.admin.slash(pond.general, "quote", member=pond.toad))
    assert message.content == "-# Generated imitation of toad · asked for by @heron"
    (image,) = message.attachments
    assert (await image.read()).startswith(b"\x89PNG")
    assert "generated imitation of toad" in image.description
    assert "soup" in image.description
    assert "Only the imitated" in text_of(await pond.newt.click(message, label="Delete"))
    await pond.toad.click(message, label="Delete")
    assert pond.general.history() == []


async def test_a_script_that_the_fonts_lack_is_sent_as_text(pond, seed):
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("مرحبا"))
    message = answer(await pond.toad.slash(pond.general, "quote"))
    assert "مرحبا" in message.content
    assert "Generated imitation" in message.content
    assert not message.attachments


async def test_the_name_and_avatar_on_the_card(pond, seed, monkeypatch):
    drawn, draw = [], card.card
    monkeypatch.setattr(card, "card", lambda *parts: drawn.append(parts[1:]) or draw(*parts))
    await pond.admin.slash(pond.general, "admin settings", name="blocked_words", value="turnip")
    fancy = pond.guild.add_member(pond.env.create_user("vole", global_name="$ 𝐓𝐮𝐫\u3164nip", avatar="abc"))
    hebrew = pond.guild.add_member(pond.env.create_user("mole", global_name="שלום", avatar="def"))
    for member in (fancy, hebrew):
        await seed(pond.guild.id, pond.general.id, member, chatter("soup"))
    # The simulated CDN has no avatars.
    await pond.newt.slash(pond.general, "quote", member=fancy)

    async def read(asset):
        return asset.key.encode()

    monkeypatch.setattr(discord.Asset, "read", read)
    await pond.newt.slash(pond.general, "quote", member=hebrew)
    assert drawn == [("$ ••••••", None), ("mole", b"def")]


async def test_nicknames_keep_to_the_audience_and_to_consent(pond, seed):
    await seed(pond.guild.id, pond.general.id, pond.toad, ["velvet kettle"])
    await seed(pond.guild.id, pond.staff.id, pond.toad, ["secret plans"] * 50)
    message = answer(await pond.newt.slash(pond.general, "nickname", member=pond.toad))
    assert sorted(message.content.splitlines()[0].split()) == ["##", "Kettle", "Velvet"]
    await pond.toad.slash(pond.general, "privacy optout")
    assert "opted out" in text_of(await pond.newt.click(message, label="Again"))
    assert "opted out" in text_of(await pond.newt.slash(pond.general, "quote", member=pond.toad))
