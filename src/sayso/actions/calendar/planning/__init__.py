"""Plan my week: blocks of working time for open tasks."""
