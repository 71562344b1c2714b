"""The ADK agents that carry every request."""
