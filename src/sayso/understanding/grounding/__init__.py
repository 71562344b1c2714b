"""From commands to steps. The stored records settle what a command is about, and which reading is meant."""
