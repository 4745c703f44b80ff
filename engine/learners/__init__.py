"""Classifiers and regressors behind one interface."""
