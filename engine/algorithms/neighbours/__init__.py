"""Nearest neighbours, and the graphs, clusters and outlier scores that are built on them."""
