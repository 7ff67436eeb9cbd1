"""Everything that can be chosen about a training run."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Settings(BaseModel):
    """The defaults are the shipped model's."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    scheme: Literal["primed", "staged", "joint", "end-to-end"] = "primed"
    middle: Literal["contrastive", "mixture", "regression"] = "contrastive"
    loss: Literal["both", "meaning", "output"] = "both"
    attention: bool = True

    minutes: float = Field(default=70, gt=0)
    steps: int | None = Field(default=None, gt=0)
    """A budget in steps, which replaces the one in minutes and makes a run repeatable."""
    polish: float = Field(default=0.08, ge=0)
    """A further share of the budget, for the aptest pairs and the everyday ones."""
    seed: int = 0
    batch: int = Field(default=512, gt=1)
    rate: float = Field(default=0.004, gt=0)
    dropout: float = Field(default=0.15, ge=0, lt=1)

    width: int = Field(default=256, ge=8, le=2048, multiple_of=8)
    """Of a word vector; a meaning vector is twice as wide."""
    known: int = Field(default=12_000, ge=20)
    """Rows in the word table. All other words are read through their characters."""
    spoken: int = Field(default=4_500, ge=20)
    """How many of those rows the decoder chooses from."""
