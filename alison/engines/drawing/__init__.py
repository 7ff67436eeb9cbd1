"""Charts and quote cards, as PNG bytes. Importing a module of this package loads Pillow."""
