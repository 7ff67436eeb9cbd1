"""Algorithms: values in, values out."""
