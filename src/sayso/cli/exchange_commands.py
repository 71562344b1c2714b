"""The commands for import and export. Each imports its work when it runs."""
