"""Two-way sync: one engine, and an adapter for each remote."""
