"""The only two errors that this package raises."""


class UnclearTime(ValueError):
    """The words name no single time. The message is a question for the user."""


class BadRule(ValueError):
    """A repeat rule is malformed or unsafe to expand. The message names the cause."""
