"""The commands for sync. Each imports its work when it runs."""
