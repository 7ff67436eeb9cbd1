"""Artificial languages. They hold nobody's words, so nothing here needs the store."""
