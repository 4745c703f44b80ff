"""The lesson contract and the cached runner."""
