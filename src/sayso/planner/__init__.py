"""The frozen local model: small heads on a sentence encoder, and patterns that correct them.

Only `adapter` is used from outside.
"""
