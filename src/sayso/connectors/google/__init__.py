"""Google: the grant, and one file for each of its services."""
