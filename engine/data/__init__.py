"""Typed tables: reading, generating and editing them."""
