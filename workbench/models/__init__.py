"""The open document and the Qt item models over it."""
