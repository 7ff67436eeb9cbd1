"""Runs the bot until it is told to stop."""

import asyncio
import logging
import signal
import sys
from contextlib import suppress

import aiohttp
import discord

from alison.bot import memory
from alison.bot.client import Alison
from alison.config import Config
from alison.errors import AlisonError, BusyError
from alison.services.app import App
from alison.services.settings import Setting
from alison.store.records import NO_GUILD, now

log = logging.getLogger(__name__)

_PORTAL = "https://discord.com/developers/applications"
_DAY = 86_400_000
_FREE_LOGINS = 100
_PAUSE = 300

LOGINS: Setting[tuple[int, ...]] = Setting("logins", ())


async def run(config: Config) -> None:
    """Connect and serve. SIGTERM or Ctrl-C stores all that is queued, and returns."""
    if config.token is None:
        raise AlisonError("No bot token is configured; run `alison setup`, or set DISCORD_TOKEN.")
    _log_to_stderr(config.log_level)
    # A thread that is building a voice must hand the interpreter back promptly.
    sys.setswitchinterval(0.0005)
    memory.share_one_heap()
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        # Unlike the loop's own signal handlers, this works on Windows too.
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with App(config) as app, Alison(app, shard_count=config.shard_count, shard_ids=config.shard_ids()) as bot:
        serving = asyncio.create_task(_serve(bot, config.token.get_secret_value()))
        serving.add_done_callback(lambda _: stop.set())
        await stop.wait()
        if serving.done():
            serving.result()
        log.info("Stopping")
        await bot.close()
        serving.cancel()
        await asyncio.gather(serving, return_exceptions=True)


async def _serve(bot: Alison, token: str) -> None:
    try:
        await _pace_logins(bot.app)
        await bot.login(token)
        memory.settle()
        bot.app.spawn(memory.keep_trimming())
        await bot.connect()
    except discord.PrivilegedIntentsRequired:
        raise AlisonError(
            f"The Message Content intent is off; switch it on under Bot at {_PORTAL} and start again."
        ) from None
    except (discord.LoginFailure, discord.ConnectionClosed) as error:
        if getattr(error, "code", 4004) != 4004:
            raise AlisonError(f"Discord closed the connection ({error}); start again later.") from None
        raise AlisonError(
            f"Discord refused the token; reset it under Bot at {_PORTAL} and run `alison setup`."
        ) from None
    except (OSError, aiohttp.ClientError, discord.HTTPException, discord.GatewayNotFound) as error:
        raise AlisonError(
            f"Cannot reach Discord ({type(error).__name__}); check the network and start again."
        ) from None


async def _pace_logins(app: App) -> None:
    """Discord resets a token after 1,000 logins in a day, and not every supervisor backs off."""
    recent = [time for time in app.settings.get(NO_GUILD, LOGINS) if time > now() - _DAY]
    if len(recent) >= _FREE_LOGINS:
        log.warning("Started %d times in a day; waiting %d s before logging in", len(recent), _PAUSE)
        await asyncio.sleep(_PAUSE)
    with suppress(BusyError):
        await app.settings.set(NO_GUILD, LOGINS, (*recent, now()))


def _log_to_stderr(level: str) -> None:
    logging.basicConfig(
        stream=sys.stderr, level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s"
    )
    # Only ALISON's own loggers follow the level: below INFO, its libraries log whole messages.
    logging.getLogger("alison").setLevel(level)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
