"""Piemanese: webspeak to English. Start at `translator`; `tokens` is light enough to import anywhere."""
