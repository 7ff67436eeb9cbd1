import pytest

from alison.store import Store


@pytest.mark.parametrize(
    ("condition", "index"),
    [
        (
            "author_id IN (5) AND channel_id IN (1, 2) AND seq > 0 AND seq <= 9 ORDER BY seq LIMIT 10",
            "messages_by_author",
        ),
        ("author_id IN (5, 6, 7)", "messages_by_author"),
        ("id IN (1, 2, 3)", "messages_by_id"),
        ("id BETWEEN 1 AND 9 AND channel_id = 2", "messages_by_id"),
        ("channel_id IN (1, 2) AND seq > 0 AND seq <= 9 ORDER BY seq LIMIT 10", "PRIMARY KEY (guild_id=? AND seq>"),
    ],
)
async def test_no_query_walks_a_whole_guild(tmp_path, condition, index):
    async with Store(tmp_path) as store:
        await store.scrub()
    async with Store(tmp_path) as store, store.read() as db:
        plan = await db.exec_driver_sql(
            f"EXPLAIN QUERY PLAN SELECT text FROM messages WHERE guild_id = 1 AND {condition}"
        )
        assert index in plan.first()[3]
