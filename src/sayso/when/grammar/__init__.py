"""Text to tokens to typed parts. Nothing here knows what time it is."""
