"""One editor per parameter kind."""
