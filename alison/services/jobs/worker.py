"""The process that does a job's heavy part. It reads one request, and writes progress and then the outcome."""

import asyncio
import os
import pickle
import signal
import sys
import threading
import time
from typing import Any

from alison.errors import AlisonError, describe

_SECONDS_BETWEEN_NEWS = 0.2


def main() -> None:
    """Serve the request on standard input."""
    if hasattr(os, "nice"):
        os.nice(15)
    # Ctrl-C reaches the whole process group; the bot decides what becomes of its jobs.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    last = 0.0

    def reply(kind: str, value: Any) -> None:
        replies.write(pickle.dumps((kind, value)))
        replies.flush()

    def progress(*news: Any) -> None:
        nonlocal last
        if time.monotonic() - last > _SECONDS_BETWEEN_NEWS:
            last = time.monotonic()
            reply("progress", news)

    async def serve() -> Any:
        from alison.services.app import App

        config, function, args, kwargs = pickle.load(sys.stdin.buffer)
        threading.Thread(target=_end_with_the_bot, daemon=True).start()
        async with App(config) as app:
            return await function(app, progress, *args, **kwargs)

    try:
        reply("result", asyncio.run(serve()))
    except AlisonError as error:
        reply("refusal", str(error))
    except Exception as error:
        reply("crash", describe(error))


def _end_with_the_bot() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    main()
