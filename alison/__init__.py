"""ALISON: a Discord bot that learns how a server talks."""

from pathlib import Path

# A wheel holds cogs, models and data inside this package; a checkout keeps them beside it.
_here = Path(__file__).parent
if not (_here / "cogs").is_dir():
    __path__.append(str(_here.parent))
