"""Builds the confidence dictionary and its network."""
