"""The use cases. Every door parses, calls one of these, and renders what it returns."""
