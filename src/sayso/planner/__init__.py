"""Understanding on this machine, with no language model. docs/planner.md says how it learns."""
