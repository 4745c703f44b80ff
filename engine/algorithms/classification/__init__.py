"""Logistic regression, votes of neighbours, and the optimal rule for Gaussian classes."""
