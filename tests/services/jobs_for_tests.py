"""Work for the job process, which has to import it."""

import asyncio
import os
import time

from alison.errors import AlisonError


async def niceness(app, progress, greeting):
    progress("Greeting", 1, 2)
    print("stray output must not break the conversation")
    return greeting, os.getpid(), os.nice(0)


async def refuse(app, progress):
    raise AlisonError("No soup.")


async def crash(app, progress):
    os._exit(9)


async def linger(app, progress):
    progress(str(os.getpid()), 0, 0)
    await asyncio.to_thread(time.sleep, 60)
