"""Long work that an admin starts, watches and can cancel."""

from alison.services.jobs.service import Job, Jobs

__all__ = ["Job", "Jobs"]
