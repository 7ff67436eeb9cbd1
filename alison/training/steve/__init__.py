"""Trains STEVE's sandwich. `building` makes the model that talks, and `autoencoder` the bread alone."""
