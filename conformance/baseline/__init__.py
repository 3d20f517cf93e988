"""Baselines: the differences that a port knows of, so that only new ones fail its check."""
