"""From a message to a plan: state, commands, grounding and policy. Nothing here writes."""
