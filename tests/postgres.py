"""A throwaway PostgreSQL server on loopback."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

_found = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None) or shutil.which("initdb")
PROGRAMS = _found and Path(_found).parent


class Cluster:
    def __init__(self):
        self._folder = tempfile.TemporaryDirectory()
        self._numbers = itertools.count()
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            self.port = free.getsockname()[1]

    def __enter__(self):
        if self._user:
            shutil.chown(self._folder.name, self._user)
        self._run("initdb", "--no-sync", "-A", "trust", "-U", "alison", "-E", "UTF8", "--locale=C", "data")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._folder.cleanup()

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k '' -F"
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "-D", "data", "-m", "fast")

    def new_database(self):
        """The URL of an empty database."""
        name = f"test{next(self._numbers)}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "alison", name)
        return f"postgresql://alison@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        command = [PROGRAMS / program, *arguments]
        subprocess.run(command, cwd=self._folder.name, user=self._user, check=True, capture_output=True)
