"""What can be done to a repeating event as a whole: cut it, pause it, and move it with its exceptions."""
