"""Finding cogs: those that ship, those in the home folder, and those that packages offer."""

import importlib
import pkgutil
from importlib.metadata import entry_points
from pathlib import Path

PACKAGE = "alison.cogs"


def discover(home: Path) -> list[str]:
    """The names of the modules to load, in order. A file whose name starts with an underscore is not a cog."""
    package = importlib.import_module(PACKAGE)
    # The home folder joins the package's path, so that its files load as the shipped ones do.
    package.__path__[1:] = [str(home / "cogs")]
    importlib.invalidate_caches()
    files = [f"{PACKAGE}.{found.name}" for found in pkgutil.iter_modules(package.__path__) if found.name[0] != "_"]
    return [*files, *sorted(point.module for point in entry_points(group=PACKAGE))]
