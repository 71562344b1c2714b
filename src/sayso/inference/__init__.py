"""Models that run on this machine. Each loads on first use, so importing this package is cheap."""
