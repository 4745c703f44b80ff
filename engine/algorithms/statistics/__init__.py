"""Estimation, Bayesian updating and hypothesis tests."""
