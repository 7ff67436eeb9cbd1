"""The stand-in's gateway: identify, heartbeats, shards, resuming and close codes."""

import asyncio
from dataclasses import dataclass, field

import orjson
from aiohttp import WSMsgType, web
from discord import Intents

from tests.loopback.world import Guild, snowflake

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
AUTHENTICATION_FAILED, DISALLOWED_INTENTS = 4004, 4014


@dataclass(eq=False)
class Session:
    """One shard's session. It keeps every event, so that a resume can replay them."""

    shard: int
    shards: int
    intents: Intents
    id: str = field(default_factory=lambda: str(snowflake()))
    events: list[bytes] = field(default_factory=list, repr=False)
    socket: web.WebSocketResponse | None = None
    sent: int = 0
    seen: int = 0
    wake: asyncio.Event = field(default_factory=asyncio.Event)

    def serves(self, guild: Guild | None):
        return self.shard == ((guild.id >> 22) % self.shards if guild else 0)

    def push(self, event, data):
        self.events.append(orjson.dumps({"op": DISPATCH, "t": event, "s": len(self.events) + 1, "d": data}))
        self.wake.set()

    async def pump(self, socket):
        while not socket.closed:
            self.wake.clear()
            while self.sent < len(self.events):
                await socket.send_frame(self.events[self.sent], WSMsgType.TEXT)
                self.sent += 1
            await self.wake.wait()


class Gateway:
    """Set `shards` to recommend a count, and `allowed_intents` to mimic the developer portal's toggles."""

    def __init__(self, discord):
        self.discord = discord
        self.shards = 1
        self.allowed_intents = Intents.default() | Intents(message_content=True)
        self.sessions: dict[int, Session] = {}
        self.identifies: list[dict] = []
        self.resumes = 0

    @property
    def url(self):
        return self.discord.url.replace("http", "ws", 1) + "/gateway"

    @property
    def connected(self) -> list[Session]:
        return [session for session in self.sessions.values() if session.socket is not None]

    def dispatch(self, event, data, guild: Guild | None):
        for session in self.sessions.values():
            if session.serves(guild):
                session.push(event, data)

    async def drop(self, code=4000, *, resumable=True):
        """Close every connection. Unless it is resumable, what happens until the bot is back is never reported."""
        sessions = self.connected
        if not resumable:
            self.sessions.clear()
        for session in sessions:
            socket, session.socket = session.socket, None
            await socket.close(code=code)

    async def caught_up(self) -> bool:
        """Whether every shard has read every event. A client answers a ping only after reading all before it."""
        behind = [session for session in self.connected if session.seen < len(session.events)]
        for session in behind:
            await session.socket.ping(b"%d" % session.sent)
        return not behind

    async def handle(self, request):
        socket = web.WebSocketResponse(max_msg_size=0, compress=False, autoping=False)
        await socket.prepare(request)
        await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41_250}})
        session = pump = None
        try:
            async for frame in socket:
                if frame.type is WSMsgType.PONG:
                    session.seen = int(frame.data)
                if frame.type is not WSMsgType.TEXT:
                    continue
                packet = frame.json()
                op, data = packet["op"], packet["d"]
                if op == HEARTBEAT:
                    # An instant answer can arrive before discord.py has noted the time, which it reports as lag.
                    await asyncio.sleep(0.01)
                    await socket.send_json({"op": HEARTBEAT_ACK})
                elif op in (IDENTIFY, RESUME):
                    session = await (self._identify if op == IDENTIFY else self._resume)(socket, data)
                    if session:
                        session.socket, session.sent = socket, data.get("seq") or 0
                        pump = asyncio.create_task(session.pump(socket))
        except ConnectionError:
            pass
        finally:
            if session and session.socket is socket:
                session.socket = None
            if pump:
                pump.cancel()
                await asyncio.gather(pump, return_exceptions=True)
        return socket

    async def _identify(self, socket, data):
        self.identifies.append(data)
        intents = Intents._from_value(data["intents"])
        if data["token"] != self.discord.token:
            await socket.close(code=AUTHENTICATION_FAILED)
            return None
        if intents.value & ~self.allowed_intents.value:
            await socket.close(code=DISALLOWED_INTENTS)
            return None
        shard, shards = data.get("shard", (0, 1))
        session = self.sessions[shard] = Session(shard, shards, intents)
        me = self.discord.me
        guilds = [guild for guild in self.discord.guilds if session.serves(guild)]
        ready = {
            "v": 10,
            "user": me.payload(),
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": self.url,
            "shard": [shard, shards],
            "application": {"id": str(me.id), "flags": 0},
        }
        session.push("READY", ready)
        for guild in guilds:
            session.push("GUILD_CREATE", {**guild.payload(me), "unavailable": False})
        return session

    async def _resume(self, socket, data):
        for session in self.sessions.values():
            if session.id == data["session_id"]:
                self.resumes += 1
                session.push("RESUMED", {})
                return session
        await socket.send_json({"op": INVALID_SESSION, "d": False})
        return None
