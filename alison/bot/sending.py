"""The one way out: whatever is posted is within Discord's limits, pings nobody and holds no blocked word."""

import asyncio
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, cast

import discord
from discord import app_commands
from discord.ext import commands

from alison.store.records import NO_GUILD
from alison.text import Blocklist, shorten

if TYPE_CHECKING:
    from alison.bot.client import Alison

Target = commands.Context[Any] | discord.Interaction[Any]

PATIENCE = 0.06
"""Seconds that a command may take before it is acknowledged without its answer."""

_MARKUP = re.compile(r"(<a?:\w{2,32}:\d+>)|([\\*_~|`]|<(?=[@#/]|t:|id:)|\](?=\()|^ *[>#-])", re.MULTILINE)
_EMBED_TEXTS = {"title": 256, "description": 4096, "name": 256, "value": 1024, "text": 2048}
_EMBED_TOTAL = 6000


def escape(text: str) -> str:
    """People's text or names, made to show as they were typed. Custom emoji still show as emoji."""
    escaped = _MARKUP.sub(lambda found: found[1] or f"{found[2][:-1]}\\{found[2][-1]}", text)
    return re.sub(r"@(?=everyone|here)", "@\u200b", escaped)


def escape_prose(text: str) -> str:
    """A sentence of ours that may quote what someone typed. Only the code spans that name commands stay markup."""
    parts = re.split(r"(`(?:/|alison |pip |share: )[^`\n]*`)", text)
    return "".join(part if index % 2 else escape(part) for index, part in enumerate(parts))


def blocklist_of(client: discord.Client, guild_id: int | None) -> Blocklist:
    """The words that may not be posted in a guild, or in a DM."""
    return cast("Alison", client).app.settings.blocklist(guild_id or NO_GUILD)


def choices(interaction: discord.Interaction[Any], names: Iterable[str]) -> list[app_commands.Choice[str]]:
    """As many of the names as an autocomplete list can show."""
    blocked = blocklist_of(interaction.client, interaction.guild_id)
    fitting = [name for name in names if name and shorten(name, 100) == name and not blocked.found(name)]
    return [app_commands.Choice(name=name, value=name) for name in fitting[:25]]


def guarded(
    blocked: Blocklist,
    content: str | None = None,
    *,
    embed: discord.Embed | None = None,
    view: discord.ui.View | None = None,
    files: Sequence[discord.File] = (),
) -> dict[str, Any]:
    """The arguments for any of discord.py's ways to send, made safe."""
    message: dict[str, Any] = {"allowed_mentions": discord.AllowedMentions.none()}
    if content and content.strip():
        message["content"] = shorten(blocked.mask(content), 2000)
    elif not (embed or files):
        message["content"] = "…"
    if embed:
        message["embed"] = _guarded_embed(blocked, embed)
    else:
        message["suppress_embeds"] = True
    if view and view.children:
        message["view"] = view
        for item in view.children:
            if isinstance(item, discord.ui.Button) and item.label:
                item.label = shorten(blocked.mask(item.label), 80)
    if files:
        message["files"] = list(files)
        for file in files:
            file.description = file.description and shorten(blocked.mask(file.description), 1024)
    return message


def _guarded_embed(blocked: Blocklist, embed: discord.Embed) -> discord.Embed:
    data = cast(dict[str, Any], embed.to_dict())
    data["fields"] = [dict(field) for field in data.get("fields", [])[:25]]
    data |= {key: dict(data[key]) for key in ("author", "footer") if key in data}
    parts = [data.get("author", {}), data.get("footer", {}), data, *data["fields"]]
    texts = [(part, key) for part in parts for key in _EMBED_TEXTS if key in part]
    room = _EMBED_TOTAL - 2 * len(texts)
    for part, key in texts:
        part[key] = shorten(blocked.mask(part[key]), min(_EMBED_TEXTS[key], room + 2)).strip() or "…"
        room -= max(0, len(part[key].encode("utf-16-le")) // 2 - 2)
    return discord.Embed.from_dict(data)


def acknowledge_soon(interaction: discord.Interaction[Any], *, private: bool) -> None:
    """Defer the interaction unless it is answered within PATIENCE, which saves quick answers a round trip."""

    async def defer() -> None:
        with suppress(discord.HTTPException, discord.InteractionResponded):
            # A button is deferred without a placeholder, so that it may either edit its message or post another.
            thinking = interaction.type is not discord.InteractionType.component
            await interaction.response.defer(ephemeral=private, thinking=thinking)
            if thinking:
                interaction.extras["placeholder"] = private

    def start() -> None:
        interaction.extras["deferring"] = asyncio.create_task(defer())

    interaction.extras["private"] = private
    interaction.extras["deferring"] = asyncio.get_running_loop().call_later(PATIENCE, start)


async def take_over(interaction: discord.Interaction[Any]) -> None:
    """Stop the automatic deferral, or let it finish. Call this before using `interaction.response` yourself."""
    deferring = interaction.extras.pop("deferring", None)
    if isinstance(deferring, asyncio.Task):
        await deferring
    elif deferring:
        deferring.cancel()


async def send(
    target: Target,
    content: str | None = None,
    *,
    embed: discord.Embed | None = None,
    view: discord.ui.View | None = None,
    files: Sequence[discord.File] = (),
    private: bool = False,
) -> None:
    """Answer a command or a button. A private answer is ephemeral, except to a prefix command."""
    if isinstance(target, commands.Context):
        if target.interaction is None:
            await post(
                target.bot, target.channel, content, embed=embed, view=view, files=files, reply_to=target.message
            )
            return
        target = target.interaction
    message = guarded(blocklist_of(target.client, target.guild_id), content, embed=embed, view=view, files=files)
    private = private or target.extras.get("private", False)
    await take_over(target)
    if not target.response.is_done():
        await target.response.send_message(**message, ephemeral=private)
        return
    placeholder = target.extras.pop("placeholder", None)
    # An edit can neither change who sees a message nor keep its links from unfurling.
    if placeholder == private and not ("suppress_embeds" in message and "://" in message.get("content", "")):
        await target.edit_original_response(**_as_edit(message))
        return
    if placeholder is not None:
        # While the placeholder is still thinking, a follow-up would replace it and take on its visibility.
        await target.edit_original_response(content="…")
        await target.delete_original_response()
    await target.followup.send(**message, ephemeral=private)


async def edit(
    interaction: discord.Interaction[Any],
    content: str | None = None,
    *,
    embed: discord.Embed | None = None,
    view: discord.ui.View | None = None,
    files: Sequence[discord.File] = (),
) -> None:
    """Replace the message whose button was pressed, or the answer that a command has already given."""
    message = guarded(
        blocklist_of(interaction.client, interaction.guild_id), content, embed=embed, view=view, files=files
    )
    await take_over(interaction)
    if interaction.response.is_done():
        await interaction.edit_original_response(**_as_edit(message))
    else:
        await interaction.response.edit_message(**_as_edit(message))


def _as_edit(message: dict[str, Any]) -> dict[str, Any]:
    kept = {key: message.get(key) for key in ("content", "embed", "view", "allowed_mentions")}
    return kept | {"attachments": message.get("files", [])}


async def post(
    client: discord.Client,
    channel: discord.abc.Messageable,
    content: str | None = None,
    *,
    embed: discord.Embed | None = None,
    view: discord.ui.View | None = None,
    files: Sequence[discord.File] = (),
    reply_to: discord.Message | None = None,
) -> discord.Message:
    """Post in a channel, outside any interaction."""
    guild: discord.Guild | None = getattr(channel, "guild", None)
    message = guarded(blocklist_of(client, guild.id if guild else None), content, embed=embed, view=view, files=files)
    if reply_to and (guild is None or reply_to.channel.permissions_for(guild.me).read_message_history):
        message["reference"] = reply_to.to_reference(fail_if_not_exists=False)
    return await channel.send(**message)
