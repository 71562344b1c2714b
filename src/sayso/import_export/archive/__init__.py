"""Sayso's own export: all that a user has, as versioned JSON."""
