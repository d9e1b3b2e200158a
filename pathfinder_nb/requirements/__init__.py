"""The requirement tree, its readers and its evaluator."""
