"""Conversations in accounts that hold records, scored through the API with no language model."""
