import itertools

import pytest

from alison.errors import AlisonError
from alison.progress import quietly
from alison.services.app import Scope
from alison.services.models import Models
from alison.services.piemanese import Teaching, Translating
from alison.services.privacy import Privacy
from alison.services.retraining import Retraining
from alison.store.records import Author

NEWT, SCOPE = Author(11, "Newt", "newt"), Scope(1, None)


async def test_a_dialect_stays_in_its_guild_and_stops_at_an_opt_out(app):
    async def english(scope):
        return (await app[Translating].translate(scope, ["zorblat"], NEWT))[0].text

    await app[Teaching].teach(1, Author.named("newt"), [("zorblat", "stew")])
    assert await english(SCOPE) == "stew"
    await app[Teaching].teach(1, NEWT, [("Zorblat!", "soup https://example.org")])
    assert await english(SCOPE) == "soup"
    assert await english(Scope(2, None)) == "zorblat"
    await app[Privacy].opt_out(1, NEWT)
    assert await english(SCOPE) == "zorblat"
    with pytest.raises(AlisonError, match="a sentence at a time"):
        await app[Teaching].teach(1, None, [("zorp " * 300, "soup")])


async def test_retraining_makes_a_model_and_forgetting_withdraws_it(app):
    assert "nothing to learn" in await app[Retraining].retrain("piemanese", SCOPE, quietly)
    parts = itertools.product(
        ("the newt", "a heron", "my vole", "her stoat"), ("ate teh kale", "hid sum rice", "is hapy")
    )
    english = {"teh": "the", "sum": "some", "hapy": "happy"}
    sources = [" ".join(each) for each in parts]
    await app[Teaching].teach(1, NEWT, [(each, " ".join(english.get(w, w) for w in each.split())) for each in sources])
    report = await app[Retraining].retrain("piemanese", SCOPE, quietly)
    assert "1 speaker from 12 taught pairs" in report
    assert app[Models].retrained(1) == ["piemanese"]
    assert (await app[Translating].translate(SCOPE, ["i ate sum kale"], NEWT))[0].text == "i ate some kale"
    await app[Privacy].forget(1, NEWT)
    assert app[Models].retrained(1) == []
