"""From receipts to words. No model words an outcome."""
