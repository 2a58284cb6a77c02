"""Plans and their figures, as values."""
