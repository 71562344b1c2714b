"""Typed parts to moments, against a clock."""
