import discord

from alison.bot import Alison
from alison.bot.client import COGS_OFF
from tests.discord.reading import answer, text_of
from tests.samples import chatter


async def test_nothing_learned_names_the_admin_command(pond):
    for options in ({}, {"member": pond.toad}):
        result = await pond.newt.slash(pond.general, "imitate", **options)
        assert "`/admin learn`" in text_of(result)
        assert answer(result).ephemeral


async def test_learns_after_enabling_and_speaks_like_the_member(pond):
    await pond.toad.send(pond.general, "the gravel is older than the notice")
    await pond.admin.slash(pond.general, "admin learn", channel=pond.general, enabled=True)
    assert "opt out" in pond.general.last_message.content
    for line in chatter("soup", 12):
        await pond.toad.send(pond.general, line)
    result = await pond.newt.slash(pond.general, "imitate", member=pond.toad, about="SOUP!")
    imitation, label = text_of(result).split("\n")
    assert "soup" in imitation
    assert imitation not in chatter("soup", 12)
    assert label == "-# Generated imitation of toad · asked for by @newt"
    assert not answer(result).ephemeral
    assert "never" in text_of(await pond.newt.slash(pond.general, "imitate", member=pond.toad, about="gravel"))


async def test_prefix_form_takes_mentions_names_and_flags(pond, seed):
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("soup"))
    await seed(pond.guild.id, pond.general.id, pond.newt, chatter("moss", seed=1))
    for line, whom in {
        f"!imitate {pond.toad.mention} about: soup": "toad",
        "!imitate Toad": "toad",
        "!imitate me": "newt",
        f"!imitate toad with: {pond.newt.mention}": "toad and newt",
        "!imitate persona: captain": "captain",
        "!imitate about: moss": "the whole server",
        "!IMITATE": "the whole server",
    }.items():
        await pond.newt.send(pond.general, line)
        assert f"imitation of {whom} ·" in pond.general.last_message.content, line


async def test_a_dm_uses_only_what_ships(pond, seed):
    await seed(pond.guild.id, pond.general.id, pond.newt, chatter("zorblat"))
    assert "demo personas" in text_of(await pond.newt.user.slash("imitate"))
    assert "never" in text_of(await pond.newt.user.slash("imitate", about="zorblat"))


async def test_the_imitated_member_can_delete_it_and_a_bystander_cannot(pond, seed):
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("soup"))
    message = answer(await pond.admin.slash(pond.general, "imitate", member=pond.toad))
    assert "Only the imitated" in text_of(await pond.newt.click(message, label="Delete"))
    await pond.toad.click(message, label="Delete")
    assert pond.general.history() == []


async def test_blocked_words_are_never_posted_even_as_echoes(pond, seed):
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("TURNIIIP", 10) + chatter("soup", seed=1))
    await pond.admin.slash(pond.general, "admin settings", name="blocked_words", value="turnip, toad")
    said = [text_of(await pond.newt.slash(pond.general, "imitate", member=pond.toad)) for _ in range(5)]
    said.append(text_of(await pond.newt.slash(pond.general, "imitate", persona="Turrrnip")))
    assert not any("turn" in text.lower() or "turr" in text.lower() or "toad" in text for text in said)
    assert "soup" in said[0]


async def test_markdown_and_pings_stay_text(pond, seed):
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("@everyone **loud** <:frog_wave:12>"))
    result = await pond.newt.slash(pond.general, "imitate", member=pond.toad, about="loud")
    assert "@\u200beveryone \\*\\*loud\\*\\* <:frog_wave:12>" in text_of(result)


async def test_webhook_wears_a_marked_name_but_not_for_blends(pond, seed):
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("soup"))
    await seed(pond.guild.id, pond.general.id, pond.newt, chatter("moss", seed=1))
    await pond.admin.slash(pond.general, "admin settings", name="webhook", value="on")
    await pond.newt.slash(pond.general, "imitate", member=pond.toad)
    posted = next(message for message in pond.general.history() if "Generated" in message.content)
    assert posted.author.name == "toad (imitation)"
    await pond.toad.click(pond.general.last_message, label="Delete")
    assert not any("Generated" in message.content for message in pond.general.history())
    assert "toad and newt" in text_of(
        await pond.newt.slash(pond.general, "imitate", member=pond.toad, **{"with": pond.newt})
    )


async def test_webhook_works_in_threads(pond, seed):
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("soup"))
    await pond.admin.slash(pond.general, "admin settings", name="webhook", value="on")
    await pond.bot.get_channel(pond.general.id).create_thread(name="side", type=discord.ChannelType.public_thread)
    (thread,) = pond.general.threads
    await pond.newt.send(thread, f"!imitate {pond.toad.mention}")
    (request,) = [each for each in pond.env.http_requests if each.path.startswith("/webhooks/")]
    assert int(request.params["thread_id"]) == thread.id


async def test_webhook_falls_back_without_the_permission(pond, seed):
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("soup"))
    await pond.admin.slash(pond.general, "admin settings", name="webhook", value="on")
    pond.env.inject_error("GET", "/channels/*/webhooks", status=403, code=50013)
    assert "imitation of toad" in text_of(await pond.newt.slash(pond.general, "imitate", member=pond.toad))


async def test_again_is_for_whoever_presses_and_in_the_scope_of_that_moment(pond, seed, app):
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("soup"))
    message = answer(await pond.newt.context_menu(pond.general, "Imitate", pond.toad))
    assert not message.ephemeral
    assert text_of(await pond.admin.click(message, label="Again")).endswith("of toad · asked for by @heron")
    await pond.toad.slash(pond.general, "privacy optout")
    assert "opted out" in text_of(await pond.newt.click(message, label="Again"))
    await app.settings.set(pond.guild.id, COGS_OFF, ("imitate",))
    assert "switched off" in text_of(await pond.newt.click(message, label="Again"))
    await pond.env.restart_bot(Alison(app, shard_count=1, guild_ready_timeout=0.01))
    assert "expired" in text_of(await pond.newt.click(message, label="Again"))


async def test_a_conversation_takes_turns_and_either_speaker_can_delete_it(pond, seed):
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("soup"))
    await seed(pond.guild.id, pond.general.id, pond.newt, chatter("moss", seed=1))
    message = answer(await pond.admin.slash(pond.general, "conversation", member=pond.toad, **{"with": pond.newt}))
    *lines, label = message.content.splitlines()
    assert label == "-# Generated imitations of toad and newt · asked for by @heron"
    assert [(line.split()[0], "soup" in line) for line in lines] == [("**toad:**", True), ("**newt:**", False)] * 3
    assert all("__" in line for line in lines[1:])
    await pond.newt.click(message, label="Delete")
    assert pond.general.history() == []
    assert "two different" in text_of(await pond.newt.slash(pond.general, "conversation", member=pond.newt))
    assert "grandma and goblin" in text_of(await pond.newt.slash(pond.general, "conversation"))


async def test_a_full_voice_does_not_claim_that_a_word_was_never_used(pond, seed, monkeypatch):
    monkeypatch.setattr("alison.services.imitation.NEWEST", 30)
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("soup", 30))
    assert "not in the newest 30 messages" in text_of(await pond.newt.slash(pond.general, "imitate", about="moss"))
