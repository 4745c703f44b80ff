"""Decision trees: impurity, candidate splits, growth and pruning."""
