"""How much an import may hold."""

MAX_BYTES = 100 * 2**20
