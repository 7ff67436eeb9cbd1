"""Which channels' text may shape an answer in which: text never reaches a wider audience than it was written for."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import discord
from discord.ext import commands

from alison.services.app import Scope
from alison.store.records import NO_GUILD

if TYPE_CHECKING:
    from alison.bot.client import Alison

HIDDEN_NAME = "___hidden___"
_STAFF = discord.Permissions.elevated()


class Door(NamedTuple):
    """A channel's overwrites of View Channel (True allows, False denies), and its age restriction."""

    everyone: bool | None
    roles: frozenset[tuple[int, bool]]
    members: frozenset[tuple[int, bool]]
    restricted: bool


class Roles(NamedTuple):
    """What a guild's roles grant before any overwrite. Administrators see everything, and are left out."""

    everyone_views: bool
    viewing: frozenset[int]
    other: frozenset[int]


@functools.lru_cache(maxsize=8192)
def may_shape(source: Door, target: Door, roles: Roles) -> bool:
    """Whether whoever can view `target` can view `source`, whatever roles they hold."""
    if source.restricted and not target.restricted:
        return False
    at_source, at_target = dict(source.roles), dict(target.roles)
    kinds = {(role in roles.viewing, at_source.get(role), at_target.get(role)) for role in roles.viewing | roles.other}

    def views(door: Door, held: Iterable[tuple[bool, bool | None]], own: bool | None) -> bool:
        grants, overwrites = zip(*held, strict=True)
        by_role = True if True in overwrites else False if False in overwrites else None
        layers = (own, by_role, door.everyone, roles.everyone_views or any(grants))
        return next(layer for layer in layers if layer is not None)

    # One role is enough to open a channel and one to close the other, so pairs of roles cover every case.
    holdings = list(itertools.combinations_with_replacement([(False, None, None), *kinds], 2))
    own_source, own_target = dict(source.members), dict(target.members)
    people = {(None, None)} | {(own_source.get(each), own_target.get(each)) for each in own_source | own_target}
    return not any(
        views(target, [(grants, there) for grants, _, there in held], in_target)
        and not views(source, [(grants, there) for grants, there, _ in held], in_source)
        for held in holdings
        for in_source, in_target in people
    )


def _door(channel: discord.abc.GuildChannel) -> Door:
    guild = channel.guild
    everyone, roles, members = None, set(), set()
    for holder, overwrite in channel.overwrites.items():
        if (allows := overwrite.view_channel) is None:
            continue
        if holder.id == guild.id:
            everyone = allows
        elif guild.get_role(holder.id):
            roles.add((holder.id, allows))
        elif holder.id not in (guild.me.id, guild.owner_id):
            members.add((holder.id, allows))
    return Door(everyone, frozenset(roles), frozenset(members), getattr(channel, "nsfw", False))


def _locked(channel: discord.abc.GuildChannel) -> bool:
    """Whether a voice channel's chat may be closed to some who see the channel, since reading it takes Connect too."""
    return isinstance(channel, discord.VoiceChannel | discord.StageChannel) and not (
        channel.guild.default_role.permissions.connect
        and all(overwrite.connect is not False for overwrite in channel.overwrites.values())
    )


def _roles(guild: discord.Guild) -> Roles:
    held = [
        role
        for role in guild.roles
        if not (role.is_default() or role.permissions.administrator or role.is_bot_managed())
    ]
    viewing = frozenset(role.id for role in held if role.permissions.view_channel)
    return Roles(guild.default_role.permissions.view_channel, viewing, frozenset(role.id for role in held) - viewing)


def ordinary_channels(guild: discord.Guild) -> list[discord.abc.GuildChannel]:
    """What an ordinary member sees: what everyone does or, where one role opens most of the server, what it does."""
    channels = [
        each for each in guild.channels if each.name != HIDDEN_NAME and not isinstance(each, discord.CategoryChannel)
    ]

    def seen_with(role: discord.Role) -> list[discord.abc.GuildChannel]:
        return [each for each in channels if each.permissions_for(role).view_channel]

    public = seen_with(guild.default_role)
    plain = [role for role in guild.roles if not (role.managed or role.permissions & _STAFF)]
    widest = max(map(seen_with, plain), key=len, default=public)
    return widest if len(widest) > 2 * len(public) else public


class Audiences:
    """Remembers each channel's sources until a role or a channel of its guild changes."""

    EVENTS = tuple(
        f"on_guild_{event}"
        for event in (
            *(f"{thing}_{change}" for thing in ("channel", "role") for change in ("create", "update", "delete")),
            *("update", "available", "join", "remove"),
        )
    )

    def __init__(self) -> None:
        self._sources: defaultdict[int, dict[int, frozenset[int]]] = defaultdict(dict)

    async def changed(self, thing: Any, *_: object) -> None:
        """Listens to EVENTS."""
        self._sources.pop(getattr(thing, "guild", thing).id, None)

    def sources(self, target: discord.abc.GuildChannel) -> frozenset[int]:
        """The channels whose text may shape an answer in `target`."""
        guild = target.guild
        known = self._sources[guild.id]
        if target.id not in known:
            known[target.id] = frozenset([target.id])
            # Discord does not tell the bot the true overwrites of a channel that it cannot view.
            if target.name != HIDDEN_NAME:
                roles, door = _roles(guild), _door(target)
                visible = (each for each in guild.channels if each.name != HIDDEN_NAME and not _locked(each))
                known[target.id] |= {each.id for each in visible if may_shape(_door(each), door, roles)}
        return known[target.id]

    def scope(self, guild: discord.Guild | None, channel: object) -> Scope:
        """The scope of an answer in this channel or thread. In doubt, it holds no channel."""
        if guild is None:
            return Scope(NO_GUILD, frozenset())
        channel_id = channel.parent_id if isinstance(channel, discord.Thread) else getattr(channel, "id", 0)
        target = guild.get_channel(channel_id)
        return Scope(guild.id, self.sources(target) if target else frozenset())


def scope_of(where: "commands.Context[Any] | discord.Interaction[Any]") -> Scope:
    """The scope of an answer to this command or button."""
    bot = cast("Alison", where.bot if isinstance(where, commands.Context) else where.client)
    return bot.audiences.scope(where.guild, where.channel)
