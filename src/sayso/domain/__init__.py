"""Records and the rules that hold between them. Nothing here does I/O."""
