"""Repeat rules (RFC 5545 RRULEs): checking, expanding, moving and describing them."""
