"""From English or Chinese text to sparse word counts and weights."""
