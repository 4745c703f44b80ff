"""Least squares, its penalised forms, and the bias and variance of refitted models."""
