"""ALISON: a Discord bot that learns how a server talks."""

import os
from pathlib import Path

# ONNX Runtime reports to its makers, and writes outside the home folder, unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# A wheel holds cogs, models and data inside this package; a checkout keeps them beside it.
_here = Path(__file__).parent
if not (_here / "cogs").is_dir():
    __path__.append(str(_here.parent))
