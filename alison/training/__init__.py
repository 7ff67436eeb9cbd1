"""Builds each model; the only code that imports torch."""
