"""One renderer per mark, one controller per handle."""
