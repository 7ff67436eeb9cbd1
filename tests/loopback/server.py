"""The stand-in as a test sees it: everything that admins and members can do."""

import asyncio
import inspect
import re
from datetime import UTC, datetime

from aiohttp import web
from discord import Permissions

from tests.loopback import interactions
from tests.loopback.gateway import Gateway
from tests.loopback.interactions import Answer
from tests.loopback.rest import Fault, Request, Rest
from tests.loopback.world import (
    DM,
    ORDINARY,
    PRIVATE_THREAD,
    PUBLIC_THREAD,
    Channel,
    File,
    Guild,
    Message,
    Role,
    User,
    snowflake,
)

PATIENCE = 30
"""Seconds after which a wait fails. It bounds a hang, and is no claim about speed."""


async def until(condition, patience=PATIENCE):
    """Wait for a function, plain or async, to return something true, and return that."""
    async with asyncio.timeout(patience):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(0.01)


class Discord:
    """Serves on a free port of 127.0.0.1 within `async with`. Changes made while no bot is connected are history."""

    def __init__(self):
        self.token = "MTIzNDU2Nzg5MDEyMzQ1Njc4.loopbk.not-a-real-token-only-for-tests"
        self.upload_limit = 10 << 20
        self.me, self.operator = User("ALISON", bot=True), User("operator")
        self.users = {user.id: user for user in (self.me, self.operator)}
        self.guilds: list[Guild] = []
        self.channels: dict[int, Channel] = {}
        self.files: dict[int, File] = {}
        self.commands: list[dict] = []
        self.answers: dict[str, Answer] = {}
        self.requests: list[Request] = []
        self.gateway, self.rest = Gateway(self), Rest(self)

    async def __aenter__(self):
        app = web.Application(client_max_size=1 << 30)
        app.add_routes(self.rest.routes)
        app.add_routes([web.get("/gateway{tail:/?}", self.gateway.handle), web.get("/cdn/{id}", self._download)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def _download(self, request):
        return web.Response(body=self.files[int(request.match_info["id"])].data)

    async def settle(self, patience=PATIENCE):
        """Wait until the bot has read every event so far. It may still be acting on them."""
        await until(self.gateway.caught_up, patience)

    def fail(self, method: str, path: str, status: int, times: float = 1):
        """Answer the next requests whose path matches a pattern with an error."""
        self.rest.faults.append(Fault(method, path, status, times))

    def sent(self, method: str, path: str) -> list[Request]:
        """The recorded requests whose path matches a pattern."""
        return [call for call in self.requests if call.method == method and re.search(path, call.path)]

    # Guilds, members and channels

    def add_guild(self, name="guild", id: int | None = None) -> Guild:
        """A guild with an owner and a #general. Successive guilds fall on successive shards."""
        key = id or ((1 << 37) + len(self.users) * 5040 + len(self.guilds)) << 22
        guild = Guild(name, self._user("owner"), key, roles=[Role("@everyone", ORDINARY, key)])
        guild.members = {guild.owner: [], self.me: []}
        self._register(Channel("general", guild))
        self.guilds.append(guild)
        self.gateway.dispatch("GUILD_CREATE", guild.payload(self.me), guild)
        return guild

    def remove_guild(self, guild: Guild, *, outage=False):
        """Kick the bot, or lose the guild for a while."""
        if not outage:
            self.guilds.remove(guild)
        self.gateway.dispatch("GUILD_DELETE", {"id": str(guild.id)} | ({"unavailable": True} if outage else {}), guild)

    def _user(self, name, bot=False):
        user = User(name, bot)
        self.users[user.id] = user
        return user

    def add_member(self, guild: Guild, who: str | User, *roles: Role, bot=False) -> User:
        """Add a new or known user to a guild, or set a member's roles."""
        user = who if isinstance(who, User) else self._user(who, bot)
        guild.members[user] = list(roles)
        if user is self.me:
            self._tell(guild, "GUILD_MEMBER_UPDATE", user=user.payload(), **guild.member(user))
        return user

    def ban(self, guild: Guild, user: User):
        del guild.members[user]
        session_hears = [each for each in self.gateway.sessions.values() if each.serves(guild) and each.intents.bans]
        for session in session_hears:
            session.push("GUILD_BAN_ADD", {"guild_id": str(guild.id), "user": user.payload()})

    def add_role(self, guild: Guild, name: str, **permissions: bool) -> Role:
        role = Role(name, Permissions(**permissions).value)
        guild.roles.append(role)
        self._tell(guild, "GUILD_ROLE_CREATE", role=role.payload())
        return role

    def _tell(self, guild, event, **data):
        self.gateway.dispatch(event, data | ({"guild_id": str(guild.id)} if guild else {}), guild)

    def _register(self, channel):
        self.channels[channel.id] = channel
        if channel.guild:
            channel.guild.channels.append(channel)
        return channel

    def _announce(self, channel, what):
        self._tell(channel.guild, f"{'THREAD' if channel.is_thread else 'CHANNEL'}_{what}", **channel.payload())

    def add_channel(self, guild: Guild, name: str, **fields) -> Channel:
        channel = self._register(Channel(name, guild, **fields))
        if not channel.archived:
            self._announce(channel, "CREATE")
        return channel

    def add_thread(self, parent: Channel, name: str, *, private=False, **fields) -> Channel:
        kind = PRIVATE_THREAD if private else PUBLIC_THREAD
        return self.add_channel(parent.guild, name, type=kind, parent=parent, **fields)

    def edit_channel(self, channel: Channel, **fields):
        vars(channel).update(fields)
        self._announce(channel, "UPDATE")

    def delete_channel(self, channel: Channel):
        channel.guild.channels.remove(self.channels.pop(channel.id))
        self._announce(channel, "DELETE")

    def dm(self, user: User) -> Channel:
        known = next((channel for channel in self.channels.values() if channel.recipient is user), None)
        return known or self._register(Channel(user.name, None, DM, recipient=user))

    # Messages

    def file(self, name: str, data: bytes) -> File:
        """An attachment that the bot can download."""
        file = File(name, data)
        file.url = f"{self.url}/cdn/{file.id}"
        self.files[file.id] = file
        return file

    def say(self, channel: Channel, author: User, text: str, *, when: datetime | None = None, **fields) -> Message:
        """Post a message. One given a time goes into the channel's history, with no event."""
        mentions = [self.users[int(key)] for key in re.findall(r"<@!?(\d+)>", text) if int(key) in self.users]
        message = Message(channel, author, text, snowflake(when), mentions=mentions, **fields)
        if when:
            channel.messages[message.id] = message
            return message
        return self.publish(message)

    def publish(self, message: Message) -> Message:
        if not message.ephemeral:
            message.channel.messages[message.id] = message
            self._show("MESSAGE_CREATE", message)
        return message

    def _show(self, event, message):
        if message.channel.permissions(self.me).view_channel:
            self.gateway.dispatch(event, message.event(), message.channel.guild)

    def edit(self, message: Message, text: str):
        message.content, message.edited = text, datetime.now(UTC).isoformat()
        self._show("MESSAGE_UPDATE", message)

    def delete(self, *messages: Message):
        """Delete one message, or several of one channel in bulk."""
        channel = messages[0].channel
        for message in messages:
            message.deleted = True
        ids = [str(message.id) for message in messages if channel.messages.pop(message.id, None)]
        if len(ids) == 1:
            self._tell(channel.guild, "MESSAGE_DELETE", id=ids[0], channel_id=str(channel.id))
        elif ids:
            self._tell(channel.guild, "MESSAGE_DELETE_BULK", ids=ids, channel_id=str(channel.id))

    async def ask(self, channel: Channel, author: User, text: str, **fields) -> Message:
        """Post a message, such as a prefix command, and return the bot's next post in that channel."""
        before = set(channel.posts)
        self.say(channel, author, text, **fields)
        return await until(lambda: next((post for post in channel.posts if post not in before), None))

    # Interactions. Each returns once the bot has answered or, with wait=False, once it has acknowledged.

    async def _interact(self, kind, data, answer: Answer, wait: bool) -> Answer:
        self.answers[answer.token] = answer
        payload = answer.payload(kind, data, self.me, self.upload_limit)
        self.gateway.dispatch("INTERACTION_CREATE", payload, answer.at.guild)
        async with asyncio.timeout(PATIENCE):
            await (answer.answered if wait else answer.acknowledged).wait()
        return answer

    def _place(self, at, by):
        at = at or self.guilds[-1].general
        return at, by or at.recipient or at.guild.owner

    async def slash(self, path: str, /, *, at: Channel | None = None, by: User | None = None, wait=True, **options):
        """Use a slash command. Write `with_` for an option named after a keyword.

        By default the guild's owner uses it, in the `channel` option's channel or the newest guild's #general.
        """
        at, by = self._place(at or options.get("channel"), by)
        data = interactions.slash_data(self.commands, path, options, at, by)
        return await self._interact(interactions.COMMAND, data, Answer(at, by), wait)

    async def complete(self, path: str, /, *, at: Channel | None = None, by: User | None = None, **options):
        """The choices offered while the last of the options is being typed."""
        at, by = self._place(at, by)
        data = interactions.slash_data(self.commands, path, options, at, by, list(options)[-1].removesuffix("_"))
        return (await self._interact(interactions.AUTOCOMPLETE, data, Answer(at, by), True)).choices

    async def menu(self, name: str, target: Message | User, *, at=None, by: User | None = None, wait=True):
        """Use a context menu on a message or a user."""
        at, by = self._place(target.channel if isinstance(target, Message) else at, by)
        data = interactions.menu_data(self.commands, name, target, at, by)
        return await self._interact(interactions.COMMAND, data, Answer(at, by), wait)

    def _on(self, target: Answer | Message, by):
        message, by = (target.message, by or target.by) if isinstance(target, Answer) else (target, by)
        return Answer(*self._place(message.channel, by), source=message)

    async def click(self, target: Answer | Message, label: str | None = None, *, by: User | None = None, wait=True):
        """Press the first button whose label contains the text, by default as whoever got the answer."""
        answer = self._on(target, by)
        return await self._interact(
            interactions.COMPONENT, interactions.button_data(answer.source, label), answer, wait
        )

    async def select(self, target: Answer | Message, *values: str, by: User | None = None, wait=True):
        answer = self._on(target, by)
        data = interactions.select_data(answer.source, values)
        return await self._interact(interactions.COMPONENT, data, answer, wait)

    async def submit(self, opened: Answer, *texts: str, wait=True):
        """Fill the text inputs of the modal that an answer opened, in order."""
        data = interactions.modal_data(opened.modal, texts)
        return await self._interact(interactions.MODAL_SUBMIT, data, Answer(opened.at, opened.by, opened.source), wait)
