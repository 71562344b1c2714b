"""Models, on this machine or behind a server. Each loads on first use, so importing this package is cheap."""
