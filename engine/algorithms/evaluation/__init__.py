"""Judging predictions: folds, confusion matrices and ROC curves."""
