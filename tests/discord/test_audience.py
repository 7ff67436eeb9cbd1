import itertools

from hypothesis import given, settings
from hypothesis import strategies as st

from alison.bot.audience import Door, Roles, may_shape

ROLES, MEMBERS = (1, 2, 3, 4), (8, 9)


def door(everyone=None, roles=(), members=(), restricted=False):
    return Door(everyone, frozenset(dict(roles).items()), frozenset(dict(members).items()), restricted)


def views(channel, roles, held, member):
    """Discord's own order of overwrites."""
    allowed = roles.everyone_views or bool(roles.viewing & held)
    if channel.everyone is not None:
        allowed = channel.everyone
    for verdict in (False, True):
        if any((role, verdict) in channel.roles for role in held):
            allowed = verdict
    return dict(channel.members).get(member, allowed)


doors = st.builds(
    door,
    st.none() | st.booleans(),
    st.dictionaries(st.sampled_from(ROLES), st.booleans(), max_size=3),
    st.dictionaries(st.sampled_from(MEMBERS), st.booleans(), max_size=1),
)


@settings(max_examples=400)
@given(doors, doors, st.booleans(), st.frozensets(st.sampled_from(ROLES)))
def test_agrees_with_trying_every_possible_member(source, target, everyone, viewing):
    roles = Roles(everyone, viewing, frozenset(ROLES) - viewing)
    holdings = [set(held) for size in range(5) for held in itertools.combinations(ROLES, size)]
    expected = all(
        views(source, roles, held, member)
        for held in holdings
        for member in (*MEMBERS, 10)
        if views(target, roles, held, member)
    )
    assert may_shape(source, target, roles) == expected


def test_a_server_behind_one_role_works_as_it_is():
    roles = Roles(True, frozenset(), frozenset(ROLES))
    members_only, staff = door(False, {1: True, 2: True}), door(False, {2: True})
    assert may_shape(members_only, members_only, roles)
    assert may_shape(members_only, staff, roles)
    assert not may_shape(staff, members_only, roles)


def test_age_restricted_text_stays_restricted():
    roles = Roles(True, frozenset(), frozenset())
    assert may_shape(door(), door(restricted=True), roles)
    assert not may_shape(door(restricted=True), door(), roles)
