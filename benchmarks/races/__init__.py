"""One module per family of algorithms, each with a `RACES` list."""
