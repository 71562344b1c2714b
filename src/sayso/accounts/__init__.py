"""A user's credentials for other services, and the consent that grants them."""
