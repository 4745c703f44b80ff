"""Steps that lessons share."""
