from tests.discord.reading import answer, text_of
from tests.samples import chatter


async def test_my_figures_are_private_until_published(pond, seed):
    odd = pond.guild.add_member(pond.env.create_user("vole", global_name="$**שלום**$"))
    assert "`/admin learn`" in text_of(await odd.slash(pond.general, "stats me"))
    await seed(pond.guild.id, pond.general.id, odd, ["I love soup 🐸"])
    mine = answer(await odd.slash(pond.general, "stats me"))
    assert mine.ephemeral
    for part in ("How $\\*\\*שלום\\*\\*$ talks", "1 message ", "soup (1)", "🐸 (1)", "sentiment\n+", "confidence"):
        assert part in text_of(mine)
    assert "highest 1 (22:00)" in mine.attachments[0].description
    published = answer(await odd.click(mine, label="Publish"))
    assert not published.ephemeral
    assert text_of(published) == text_of(mine)
    assert "Only the member" in text_of(await pond.newt.click(published, label="Delete"))


async def test_the_server_a_channel_and_a_word(pond, seed):
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("soup", 8))
    await seed(pond.guild.id, pond.staff.id, pond.admin, chatter("soup", 5))
    assert "8 messages from 1 author" in text_of(await pond.newt.slash(pond.general, "stats server"))
    assert "5 messages" in text_of(await pond.admin.slash(pond.staff, "stats server", channel=pond.staff))
    assert answer(await pond.admin.slash(pond.general, "stats server", channel=pond.staff)).ephemeral
    assert "said 8 times" in text_of(await pond.newt.slash(pond.general, "stats word", word="Soup"))
    never = answer(await pond.newt.slash(pond.general, "stats word", word="**$x$"))
    assert "“\\*\\*$x$” was said 0 times" in text_of(never)
    assert "nothing to show" in never.attachments[0].description
    assert "up to 100" in text_of(await pond.newt.slash(pond.general, "stats word", word="a" * 6000))


async def test_joining_and_leaving_the_board(pond, seed):
    await seed(pond.guild.id, pond.general.id, pond.toad, chatter("soup", 8))
    board = answer(await pond.newt.slash(pond.general, "stats board"))
    assert "Nobody is ranked" in text_of(board)
    await pond.toad.click(board, label="Join")
    assert "Most confident\n1. toad" in text_of(pond.general.history()[0])
    await pond.toad.click(board, label="Leave")
    assert "toad" not in text_of(pond.general.history()[0])
