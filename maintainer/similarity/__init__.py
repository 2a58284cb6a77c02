"""Distance measures, and the one neighbour search."""
