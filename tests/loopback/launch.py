"""Point discord.py at the stand-in, then call an entry point: `python launch.py URL MODULE:FUNCTION [ARG...]`."""

import pkgutil
import socket
import sys

import discord
import yarl
from discord.state import ConnectionState


def redirect(url: str):
    base = yarl.URL(url)
    if base.host != "127.0.0.1":
        raise SystemExit("The stand-in must be on 127.0.0.1.")
    discord.http.Route.BASE = f"{url}/api/v10"
    discord.Asset.BASE = f"{url}/cdn"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = base.with_scheme("ws") / "gateway"
    resolve = socket.getaddrinfo

    def loopback_only(host, *args, **kwargs):
        if host not in ("127.0.0.1", "localhost"):
            raise OSError(f"A test process may not look up {host}.")
        return resolve(host, *args, **kwargs)

    socket.getaddrinfo = loopback_only


def hurry():
    """Shorten discord.py's waits for a distant server: 5 s between shards and 2 s for the last guild."""
    initialise = ConnectionState.__init__

    def impatient(self, **options):
        initialise(self, **options | {"guild_ready_timeout": 0.1})

    async def at_once(self, shard_id, *, initial=False):
        pass

    ConnectionState.__init__ = impatient
    discord.Client.before_identify_hook = at_once


if __name__ == "__main__":
    _, url, entry, *arguments = sys.argv
    redirect(url)
    hurry()
    sys.argv = ["alison", *arguments]
    sys.exit(pkgutil.resolve_name(entry)())
