"""Artificial languages. Import from the modules themselves, so that checking a sentence does not load NumPy."""
