"""Retraining. A model registers by adding a module of its name to this package, with either or both of:

async def retrain(task: Task) -> Outcome: refit on what one guild has.
def rebuild(build: Build) -> str: write the model that ships from public data, and return a report.
"""

from alison.services.retraining._service import Retraining, model_names
from alison.services.retraining._task import Build, Outcome, Scores, Task, held_out

__all__ = ["Build", "Outcome", "Retraining", "Scores", "Task", "held_out", "model_names"]
