"""The stand-in's REST API, which records every request and can be told to fail."""

import re
from dataclasses import dataclass, field

import orjson
from aiohttp import web

from tests.loopback.world import EPHEMERAL, LOADING, PRIVATE_THREAD, File, Message, User, snowflake, timestamp

API = "/api/v10"
REPLY, DEFER, DEFER_UPDATE, UPDATE, CHOICES, MODAL = 4, 5, 6, 7, 8, 9


@dataclass
class Request:
    method: str
    path: str
    query: dict[str, str]
    body: dict | list | None = None
    files: list[File] = field(default_factory=list)
    status: int = 0


@dataclass
class Fault:
    method: str
    path: str
    status: int
    times: float


class Refusal(Exception):
    def __init__(self, status, code, message):
        self.status, self.body = status, {"code": code, "message": message}


def respond(body, status=200, headers=None):
    """discord.py parses a body only if the content type is exactly this, with no charset."""
    if body is None:
        return web.Response(status=204)
    return web.Response(body=orjson.dumps(body), status=status, content_type="application/json", headers=headers)


def found(table, key, code, kind):
    if key not in table:
        raise Refusal(404, code, f"Unknown {kind}")
    return table[key]


class Rest:
    def __init__(self, discord):
        self.discord = discord
        self.faults: list[Fault] = []
        self.webhooks: dict[str, dict] = {}
        message = "/channels/{channel}/messages/{message}"
        hooked = "/webhooks/{hook}/{token}/messages/{message}"
        table = [
            ("GET", "/users/@me", lambda call: discord.me.payload()),
            ("GET", "/users/{user}", lambda call, user: found(discord.users, int(user), 10013, "User").payload()),
            ("POST", "/users/@me/channels", self.open_dm),
            ("GET", "/oauth2/applications/@me", self.application),
            ("GET", "/gateway/bot", self.gateway),
            ("GET", "/applications/{app}/commands", lambda call, app: discord.commands),
            ("PUT", "/applications/{app}/commands", self.sync),
            ("GET", "/guilds/{guild}/members/{user}", self.member),
            ("GET", "/guilds/{guild}/threads/active", self.active_threads),
            ("GET", "/channels/{channel}", lambda call, channel: self.channel(channel).payload()),
            ("GET", "/channels/{channel}/threads/archived/{kind}", self.archived_threads),
            ("POST", "/channels/{channel}/typing", lambda call, channel: None),
            ("GET", "/channels/{channel}/messages", self.history),
            ("POST", "/channels/{channel}/messages", self.post),
            ("GET", message, lambda call, **where: self.message(**where).payload()),
            ("PATCH", message, lambda call, **where: self.edit(self.message(**where), call.body, call.files)),
            ("DELETE", message, lambda call, **where: discord.delete(self.message(**where))),
            ("PUT", message + "/reactions/{emoji}/@me", lambda call, **where: None),
            ("GET", "/channels/{channel}/webhooks", self.list_webhooks),
            ("POST", "/channels/{channel}/webhooks", self.create_webhook),
            ("POST", "/interactions/{interaction}/{token}/callback", self.callback),
            ("POST", "/webhooks/{hook}/{token}", self.execute),
            ("GET", hooked, lambda call, **where: self.hooked_message(**where).payload()),
            ("PATCH", hooked, self.edit_hooked),
            ("DELETE", hooked, self.delete_hooked),
            ("*", "/{unknown:.*}", self.unknown),
        ]
        self.routes = [web.route(method, API + path, self._serve(handler)) for method, path, handler in table]

    def _serve(self, handler):
        async def serve(request):
            call = await self._read(request)
            self.discord.requests.append(call)
            try:
                response = self._fault(call)
                if response is None:
                    authorised = request.headers.get("Authorization") == f"Bot {self.discord.token}"
                    if not authorised and "token" not in request.match_info:
                        raise Refusal(401, 0, "401: Unauthorized")
                    response = respond(handler(call, **request.match_info))
            except Refusal as refusal:
                response = respond(refusal.body, refusal.status)
            call.status = response.status
            return response

        return serve

    async def _read(self, request):
        call = Request(request.method, request.path.removeprefix(API), dict(request.query))
        if request.content_type == "multipart/form-data":
            async for part in await request.multipart():
                if part.name == "payload_json":
                    call.body = orjson.loads(await part.read())
                else:
                    call.files.append(self.discord.file(part.filename, bytes(await part.read())))
        elif data := await request.read():
            call.body = orjson.loads(data)
        return call

    def _fault(self, call):
        for fault in self.faults:
            if fault.times > 0 and fault.method == call.method and re.search(fault.path, call.path):
                fault.times -= 1
                if fault.status == 429:
                    # Without Via, discord.py takes a 429 for a ban by Cloudflare and does not retry.
                    body = {"message": "You are being rate limited.", "retry_after": 0.05, "global": False}
                    return respond(body, 429, {"Via": "1.1 loopback"})
                return respond({"code": 50013 if fault.status == 403 else 0, "message": "Injected"}, fault.status)
        return None

    def unknown(self, call, unknown):
        raise Refusal(404, 0, "The stand-in has no such route")

    def application(self, call):
        me, content = self.discord.me, self.discord.gateway.allowed_intents.message_content
        return {
            "id": str(me.id),
            "name": me.name,
            "description": "",
            "icon": None,
            "bot_public": False,
            "bot_require_code_grant": False,
            "owner": self.discord.operator.payload(),
            "verify_key": "0",
            "flags": content << 19,
        }

    def gateway(self, call):
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        return {"url": self.discord.gateway.url, "shards": self.discord.gateway.shards, "session_start_limit": limit}

    def sync(self, call, app):
        self.discord.commands = [
            {"description": "", **command, "id": str(snowflake()), "application_id": app, "version": "1"}
            for command in call.body
        ]
        return self.discord.commands

    def open_dm(self, call):
        return self.discord.dm(found(self.discord.users, int(call.body["recipient_id"]), 10013, "User")).payload()

    def guild(self, guild):
        return found({str(each.id): each for each in self.discord.guilds}, guild, 10004, "Guild")

    def member(self, call, guild, user):
        guild = self.guild(guild)
        user = found({str(each.id): each for each in guild.members}, user, 10007, "Member")
        return guild.member(user) | {"user": user.payload()}

    def channel(self, channel, needs="view_channel"):
        channel = found(self.discord.channels, int(channel), 10003, "Channel")
        permissions = channel.permissions(self.discord.me)
        if not permissions.view_channel:
            raise Refusal(403, 50001, "Missing Access")
        if not getattr(permissions, needs):
            raise Refusal(403, 50013, "Missing Permissions")
        return channel

    def message(self, channel, message):
        return found(self.channel(channel).messages, int(message), 10008, "Message")

    def active_threads(self, call, guild):
        return {"threads": self.guild(guild).payload(self.discord.me)["threads"], "members": []}

    def archived_threads(self, call, channel, kind):
        parent, limit = self.channel(channel, "read_message_history"), int(call.query.get("limit", 50))
        threads = [
            thread.payload()
            for thread in sorted(parent.guild.channels, key=lambda thread: -thread.id)
            if thread.parent is parent
            and thread.archived
            and (thread.type == PRIVATE_THREAD) == (kind == "private")
            and timestamp(thread.id) < call.query.get("before", "9999")
        ]
        return {"threads": threads[:limit], "members": [], "has_more": len(threads) > limit}

    def history(self, call, channel):
        channel, limit = self.channel(channel), int(call.query.get("limit", 50))
        if not channel.permissions(self.discord.me).read_message_history:
            return []
        after, before = int(call.query.get("after", 0)), int(call.query.get("before", 1 << 64))
        ids = sorted(key for key in channel.messages if after < key < before)
        page = ids[:limit] if "after" in call.query else ids[-limit:]
        return [channel.messages[key].payload() for key in reversed(page)]

    def _fill(self, message, body, files):
        if len((body.get("content") or "").encode("utf-16-le")) > 4000:
            raise Refusal(400, 50035, "Invalid Form Body")
        if sum(len(file.data) for file in files) > self.discord.upload_limit:
            raise Refusal(413, 40005, "Request entity too large")
        for key, empty in (("content", ""), ("embeds", []), ("components", [])):
            if key in body:
                setattr(message, key, body[key] or empty)
        message.files += files
        message.flags = message.flags & ~LOADING | (body.get("flags") or 0)
        if not (message.content.strip() or message.embeds or message.components or message.files):
            raise Refusal(400, 50006, "Cannot send an empty message")
        return message

    def edit(self, message, body, files):
        self._fill(message, body, files)
        if not message.ephemeral:
            self.discord.edit(message, message.content)
        return message.payload()

    def post(self, call, channel):
        thread = self.channel(channel).is_thread
        channel = self.channel(channel, "send_messages_in_threads" if thread else "send_messages")
        parent = channel.messages.get(int(call.body.get("message_reference", {}).get("message_id", 0)))
        message = self._fill(Message(channel, self.discord.me, reply_to=parent), call.body, call.files)
        return self.discord.publish(message).payload()

    def list_webhooks(self, call, channel):
        self.channel(channel, "manage_webhooks")
        return [hook for hook in self.webhooks.values() if hook["channel_id"] == channel]

    def create_webhook(self, call, channel):
        guild, key, me = self.channel(channel, "manage_webhooks").guild, str(snowflake()), self.discord.me
        self.webhooks[key] = {
            "id": key,
            "type": 1,
            "token": f"webhook-{key}",
            "name": call.body["name"],
            "channel_id": channel,
            "guild_id": str(guild.id),
            "application_id": str(me.id),
            "user": me.payload(),
        }
        return self.webhooks[key]

    def _response(self, answer, flags=0):
        me = self.discord.me
        metadata = {"id": str(answer.id), "type": 2, "user": answer.by.payload(), "authorizing_integration_owners": {}}
        extra = {"type": 20, "webhook_id": str(me.id), "application_id": str(me.id), "interaction_metadata": metadata}
        return Message(answer.at, me, flags=flags, extra=extra)

    def callback(self, call, interaction, token):
        answer = found(self.discord.answers, token, 10062, "interaction")
        if answer.acknowledged.is_set():
            raise Refusal(400, 40060, "Interaction has already been acknowledged.")
        kind, data = call.body["type"], call.body.get("data") or {}
        if kind == REPLY:
            answer.original = self.discord.publish(self._fill(self._response(answer), data, call.files))
        elif kind == DEFER:
            answer.original = self.discord.publish(self._response(answer, LOADING | data.get("flags", 0) & EPHEMERAL))
        elif kind in (DEFER_UPDATE, UPDATE):
            answer.original = answer.source
            if kind == UPDATE:
                self.edit(answer.source, data, call.files)
        elif kind == CHOICES:
            answer.choices = data["choices"]
        elif kind == MODAL:
            answer.modal = data
        answer.acknowledge()
        if kind not in (DEFER, DEFER_UPDATE):
            answer.finish()
        body = {"interaction": {"id": interaction, "type": 2}, "resource": {"type": kind}}
        if message := answer.original:
            body["interaction"] |= {
                "response_message_id": str(message.id),
                "response_message_loading": kind == DEFER,
                "response_message_ephemeral": message.ephemeral,
            }
            if kind in (REPLY, UPDATE):
                body["resource"]["message"] = message.payload()
        return body

    def execute(self, call, hook, token):
        if answer := self.discord.answers.get(token):
            if not answer.acknowledged.is_set():
                raise Refusal(404, 10015, "Unknown Webhook")
            if answer.original and answer.original.flags & LOADING:
                # The first follow-up replaces "thinking", and keeps the visibility that the defer chose.
                body = call.body | {"flags": call.body.get("flags", 0) & ~EPHEMERAL}
                payload = self.edit(answer.original, body, call.files)
            else:
                answer.followups.append(self.discord.publish(self._fill(self._response(answer), call.body, call.files)))
                payload = answer.message.payload()
            answer.finish()
            return payload
        webhook = found(self.webhooks, hook, 10015, "Webhook")
        name = call.body.get("username", webhook["name"])
        if len(name) > 80 or re.search("clyde|discord", name, re.IGNORECASE):
            raise Refusal(400, 50035, "Invalid Form Body")
        channel = self.discord.channels[int(call.query.get("thread_id", webhook["channel_id"]))]
        message = Message(channel, User(name, bot=True, id=int(hook)), extra={"webhook_id": hook})
        return self.discord.publish(self._fill(message, call.body, call.files)).payload()

    def hooked_message(self, hook, token, message):
        if answer := self.discord.answers.get(token):
            known = {str(each.id): each for each in (answer.original, *answer.followups) if each and not each.deleted}
            key = str(answer.original.id) if message == "@original" and answer.original else message
            return found(known, key, 10008, "Message")
        guild = self.guild(found(self.webhooks, hook, 10015, "Webhook")["guild_id"])
        known = {key: each for channel in guild.channels for key, each in channel.messages.items()}
        return found(known, int(message), 10008, "Message")

    def edit_hooked(self, call, hook, token, message):
        payload = self.edit(self.hooked_message(hook, token, message), call.body, call.files)
        self._finish(token)
        return payload

    def delete_hooked(self, call, hook, token, message):
        self.discord.delete(self.hooked_message(hook, token, message))
        self._finish(token)

    def _finish(self, token):
        # The bot blanks and deletes a public placeholder when the answer that follows must be private.
        if (answer := self.discord.answers.get(token)) and not (answer.message and answer.content == "…"):
            answer.finish()
