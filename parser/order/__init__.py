"""The reading-order graph, and other orderings."""
