"""The REST API. It holds no rules: every write is an action, sent through the runner."""
