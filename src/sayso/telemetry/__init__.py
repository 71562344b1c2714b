"""What an operator sees: the log, metrics and traces. None of them holds what users say."""
