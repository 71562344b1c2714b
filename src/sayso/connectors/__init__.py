"""The outside: one service to a file."""
