"""Builds CLAIRE's matcher from pairs of prompt and reply."""

from alison.training.claire.fitting import Plan, fit

__all__ = ["Plan", "fit"]
