"""Word lists and demo personas."""
