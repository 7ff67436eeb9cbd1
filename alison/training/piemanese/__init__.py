"""Builds the Piemanese model."""
