"""The language model's side: ADK agents that propose steps, and write nothing."""
