"""Playful uses of a voice: nicknames and conversations."""
