"""Counting words and emoji, and laying figures out over time."""
