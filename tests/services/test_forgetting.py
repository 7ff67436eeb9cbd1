import random

import pytest

from alison.errors import AlisonError
from alison.services import cache
from alison.services.app import App, Scope
from alison.services.archive import Archive
from alison.services.cache import Cache, Recipe
from alison.services.imitation import Imitation
from alison.services.learning import Learning
from alison.services.notes import Note, Notes
from alison.services.privacy import Privacy
from alison.store import changes, messages
from alison.store.records import PERSONAS, Author, Match, Message, Selection
from tests.samples import chatter, files_holding

NEWT, TOAD = Author(5, "Newt", "newt"), Author(6, "Old Toad", "toad")
EVERYWHERE = Scope(1, None)


class Texts(dict):
    """The simplest thing that can be derived."""

    nbytes = 2**19
    add = dict.update

    def remove(self, seqs):
        self.worn = True
        for seq in seqs:
            self.pop(seq, None)

    worn = False


TEXTS = Recipe(Texts)


@pytest.mark.parametrize("number", range(4))
async def test_learning_then_forgetting_equals_never_having_learned(app, config, monkeypatch, number):
    for module in (messages, cache):
        monkeypatch.setattr(module, "PAGE", 3)
    monkeypatch.setattr(changes, "HORIZON", 12)
    rng, learning, expected, gone = random.Random(number), app[Learning], {}, set()
    people = [Author(each, f"frog{each}", f"frog{each}") for each in range(1, 7)]
    await learning.enable(1, 2, "general", True)
    async with App(config) as terminal:
        for step in range(1, 120):
            author, chance = rng.choice(people), rng.random()
            old = rng.choice(list(expected.values())) if expected else None
            if chance < 0.65 or old is None:
                message = Message(1, step, 2, None, author.id, step, f"text {step}.", None)
                learning.hear(message, author)
                expected |= {} if author.id in gone else {step: message}
            elif chance < 0.78:
                expected[old.id] = old._replace(text=f"edit {step}.")
                learning.hear_edit(expected[old.id], people[old.author_id - 1])
            elif chance < 0.93:
                learning.hear_deletion(1, [expected.pop(old.id).id])
            elif chance < 0.97:
                await app.writer.flush()
                await terminal[Privacy].purge(1, Match(), expected.pop(old.id).text)
            else:
                await app.writer.flush()
                await rng.choice([terminal[Privacy].forget, terminal[Privacy].opt_out])(1, author)
                gone.add(author.id)
                expected = {key: each for key, each in expected.items() if each.author_id not in gone}
            if rng.random() < 0.3:
                await app.writer.flush()
                for whose in (None, frozenset([1])):
                    async with app[Cache].use(TEXTS, Selection(1, authors=whose)) as texts:
                        wanted = [each.text for each in expected.values() if not whose or each.author_id in whose]
                        assert sorted(texts.values()) == sorted(wanted)


async def test_forgotten_text_is_in_no_file(app, seed):
    for round_ in range(20):
        await seed(1, 2, TOAD, chatter("zorblat", 50, round_))
        await seed(1, 2, NEWT, chatter("soup", 50, round_))
    await app[Notes].put(
        1, "unloaded", Note("motto", "zorblat", TOAD.id), Note("rated", "zorblat", NEWT.id, source_author_id=TOAD.id)
    )
    assert await app[Privacy].forget(1, TOAD) == 1000
    assert files_holding(app.config.home, "zorblat") == files_holding(app.config.home, "Old Toad") == []
    assert (await app[Archive].totals(1)).messages == 1000


async def test_imports_without_ids_match_an_opt_out_by_name(app, seed):
    await seed(1, 2, Author.named("TOAD#1234"), chatter("zorblat"))
    await app[Privacy].forget(1, TOAD)
    for name in ("Toad#4321", "old toad"):
        await seed(1, 2, Author.named(name), chatter("zorblat"))
    assert (await app[Archive].totals(1)).messages == 0


async def test_a_nickname_gives_no_say_over_a_persona(app, seed):
    await seed(1, PERSONAS, Author.named("Old Toad"), chatter("soup"))
    assert await app[Privacy].forget(1, TOAD) == 0


async def test_notes_follow_their_source_audience_and_member(app):
    notes = app[Notes]
    await app[Learning].enable(1, 2, "staff", True)
    await notes.put(1, "cog", Note("a", 1, NEWT.id, channel_id=2, source_id=9), Note("b", 2, TOAD.id), Note("c", 3))

    async def keys(scope=EVERYWHERE):
        return [note.key for note in await notes.find(scope, "cog")]

    assert await keys(Scope(1, frozenset([2]))) == ["a", "b", "c"]
    assert await keys(Scope(1, frozenset())) == ["b", "c"]
    app[Learning].hear_deletion(1, [9])
    await app[Privacy].opt_out(1, TOAD)
    assert await keys() == ["c"]
    assert b'"key":"b"' in b"".join([chunk async for chunk in app[Archive].export(1, TOAD)])
    with pytest.raises(AlisonError, match="opted out"):
        await notes.put(1, "cog", Note("b", 2, TOAD.id))


async def test_the_cache_keeps_to_its_budget(config):
    async with App(config.model_copy(update={"cache_megabytes": 2})) as app:
        for guild_id in range(20):
            async with app[Cache].use(TEXTS, Selection(guild_id)):
                pass
        assert 2**20 < app[Cache].nbytes <= 2**21


async def test_the_playground_speaks_as_the_demos_until_it_has_text(app, seed):
    playground = Scope(0, None)
    assert await app[Imitation].imitate(playground, about="goose")
    await seed(0, 2, NEWT, chatter("moss"))
    with pytest.raises(AlisonError, match="never"):
        await app[Imitation].imitate(playground, about="goose")


async def test_a_recipe_can_keep_to_the_newest_messages(app, seed):
    await seed(1, 2, NEWT, ["one", "two", "three"])
    await seed(1, 3, NEWT, ["elsewhere"])
    async with app[Cache].use(Recipe(Texts, newest=2), Selection(1, frozenset([2]))) as texts:
        assert list(texts.values()) == ["two", "three"]
