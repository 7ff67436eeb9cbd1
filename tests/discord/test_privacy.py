import json

from alison.services.archive import Archive
from tests.discord.reading import answer, text_of
from tests.samples import chatter, files_holding


async def test_opting_out_hides_at_once_and_offers_deletion(pond, seed, app):
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("zorblat"))
    await seed(pond.guild.id, pond.general.id, pond.newt, chatter("soup"))
    assert "Generated" in text_of(await pond.newt.slash(pond.general, "imitate", about="zorblat"))
    offer = answer(await pond.toad.slash(pond.general, "privacy optout"))
    assert offer.ephemeral
    assert "opted out" in text_of(await pond.newt.slash(pond.general, "imitate", member=pond.toad))
    assert "never" in text_of(await pond.newt.slash(pond.general, "imitate", about="zorblat"))
    assert "erased 30 messages" in text_of(await pond.toad.click(offer, label="Erase my data"))
    assert files_holding(app.config.home, "zorblat") == []


async def test_opting_in_again_covers_later_messages_only(pond, seed, app):
    await pond.admin.slash(pond.general, "admin learn")
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("zorblat"))
    await pond.toad.slash(pond.general, "privacy optout")
    await pond.toad.send(pond.general, "while opted out")
    await pond.toad.slash(pond.general, "privacy optin")
    await pond.toad.send(pond.general, "back again")
    await seed(pond.guild.id, pond.general.id, pond.toad, ["from an old export"])
    lines = b"".join([chunk async for chunk in app[Archive].export(pond.guild.id)]).splitlines()
    assert [json.loads(line)["text"] for line in lines] == ["back again"]


async def test_forget_asks_once_with_a_red_button(pond, seed, app):
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("soup"))
    question = answer(await pond.toad.slash(pond.general, "privacy forget"))
    assert question.components[0]["components"][0]["style"] == 4
    await pond.toad.click(question, label="Cancel")
    assert (await app[Archive].totals(pond.guild.id)).messages == 30


async def test_in_a_dm_privacy_covers_every_guild(pond, seed, app):
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("zorblat"))
    await seed(77, 78, pond.toad, chatter("zorblat"))
    exported = await answer(await pond.toad.user.slash("privacy export")).attachments[0].read()
    assert {json.loads(line)["guild_id"] for line in exported.splitlines()} == {"77", str(pond.guild.id)}
    question = answer(await pond.toad.user.slash("privacy forget"))
    assert "erased 60 messages" in text_of(await pond.toad.user.click(question, label="Erase my data"))
    await seed(99, 98, pond.toad, chatter("zorblat"))
    assert files_holding(app.config.home, "zorblat") == []


async def test_export_is_private_and_holds_only_ones_own_words(pond, seed):
    await seed(pond.guild.id, pond.general.id, pond.toad, ["mine"])
    await seed(pond.guild.id, pond.general.id, pond.newt, ["not mine"])
    export = answer(await pond.toad.slash(pond.general, "privacy export"))
    assert export.ephemeral
    assert [json.loads(line)["text"] for line in (await export.attachments[0].read()).splitlines()] == ["mine"]
    assert "nothing" in text_of(await pond.admin.slash(pond.general, "privacy export"))


async def test_the_policy_names_the_servers_contact(pond):
    await pond.admin.slash(pond.general, "admin settings", name="privacy_contact", value="Ask the heron.")
    assert text_of(await pond.newt.slash(pond.general, "privacy policy")).endswith("Ask the heron.")
