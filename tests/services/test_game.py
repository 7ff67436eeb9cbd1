import random

import pytest

from alison.errors import AlisonError
from alison.services.app import Scope
from alison.services.game import Games
from alison.services.learning import Learning
from alison.services.privacy import Privacy
from alison.store.records import Author, name_id
from tests.samples import chatter

FOODS = {"newt": "soup", "toad": "moss", "vole": "kale", "mole": "rice", "hare": "plum"}
NEWT, TOAD, *_ = MEMBERS = [Author(number, name, name) for number, name in enumerate(FOODS, 11)]
OPEN, STAFF = Scope(1, frozenset([5])), Scope(1, frozenset([5, 6]))


@pytest.fixture
async def games(app, seed):
    for member in MEMBERS:
        await seed(1, 5, member, chatter(FOODS[member.name], 12))
    await seed(1, 6, NEWT, chatter("secret", 30))
    return app[Games]


async def real_round(games):
    rng = random.Random(0)
    while not (round_ := await games.real_or_fake(OPEN, rng)).real:
        pass
    return round_


async def test_who_offers_four_members_and_never_one_who_opted_out(app, games):
    await app[Privacy].opt_out(1, TOAD)
    rounds = [await games.who(OPEN, random.Random(seed)) for seed in range(12)]
    for round_ in rounds:
        assert sorted(round_.choices) == ["hare", "mole", "newt", "vole"]
        assert FOODS[round_.choices[round_.answer]] in round_.text
    assert len({round_.answer for round_ in rounds}) > 2


async def test_real_messages_come_only_from_those_who_joined(games):
    with pytest.raises(AlisonError, match="/game join"):
        await games.real_or_fake(OPEN)
    await games.join(1, NEWT.id)
    rounds = [await games.real_or_fake(OPEN, random.Random(seed)) for seed in range(12)]
    assert {round_.choices[round_.answer] for round_ in rounds} == {"Real", "Fake"}
    for round_ in rounds:
        assert "soup" in round_.text
        assert (round_.text in chatter("soup", 12)) == (round_.choices[round_.answer] == "Real")


async def test_a_struck_message_stays_struck_in_every_copy(games, seed):
    await games.join(1, NEWT.id)
    await seed(1, 5, NEWT, chatter("soup", 12))
    kept, *struck = chatter("soup", 12)
    for message_id, text in enumerate(struck, 2):
        await games.strike(1, NEWT.id, message_id, name_id(text))
    await games.leave(1, NEWT.id)
    await games.join(1, NEWT.id)
    assert (await real_round(games)).text == kept


async def test_a_round_falls_with_its_message_channel_or_consent(app, games):
    await games.join(1, NEWT.id)
    round_ = await real_round(games)
    assert await games.stands(OPEN, round_)
    assert not await games.stands(Scope(1, frozenset([6])), round_)
    await games.leave(1, NEWT.id)
    assert not await games.stands(OPEN, round_)
    await games.join(1, NEWT.id)
    app[Learning].hear_deletion(1, [round_.real.id])
    assert not await games.stands(OPEN, round_)


async def test_scores_add_up_within_their_audience_and_are_forgotten(app, games):
    for scope, place in ((OPEN, 5), (OPEN, 5), (STAFF, 6)):
        round_ = await games.who(scope)
        await games.guess(1, round_, NEWT, round_.answer)
        await games.guess(1, round_, TOAD, (round_.answer + 1) % 4)
        await games.settle(scope, place, round_)
    assert await games.scores(OPEN, 5) == [("newt", 2, 2), ("toad", 0, 2)]
    await app[Privacy].forget(1, TOAD)
    assert await games.scores(STAFF, 6) == [("newt", 3, 3)]
    with pytest.raises(AlisonError, match="opted out"):
        await games.guess(1, await games.who(OPEN), TOAD, 0)
