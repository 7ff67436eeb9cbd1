"""Runs the bot until it is told to stop."""

import asyncio
import gc
import logging
import signal
import sys

import aiohttp
import discord

from alison.bot.client import Alison
from alison.config import Config
from alison.errors import AlisonError
from alison.services.app import App

log = logging.getLogger(__name__)

_PORTAL = "https://discord.com/developers/applications"


async def run(config: Config) -> None:
    """Connect and serve. SIGTERM or Ctrl-C stores all that is queued, and returns."""
    if config.token is None:
        raise AlisonError("No bot token is configured; run `alison setup`, or set DISCORD_TOKEN.")
    _log_to_stderr(config.log_level)
    # A thread that is building a voice must hand the interpreter back promptly.
    sys.setswitchinterval(0.0005)
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        # Unlike the loop's own signal handlers, this works on Windows too.
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with App(config) as app, Alison(app) as bot:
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
        await bot.login(token)
        # What is loaded by now lives for ever; collecting it again and again would stall answers.
        gc.freeze()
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


def _log_to_stderr(level: str) -> None:
    logging.basicConfig(
        stream=sys.stderr, level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s"
    )
    # Only ALISON's own loggers follow the level: below INFO, its libraries log whole messages.
    logging.getLogger("alison").setLevel(level)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
