"""Learning from files."""

from alison.services.importing.report import Options, Report, total
from alison.services.importing.service import Importing

__all__ = ["Importing", "Options", "Report", "total"]
