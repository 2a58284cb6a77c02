"""Plans from the store to a person's decision."""
