"""One file per feature, loaded by name."""
