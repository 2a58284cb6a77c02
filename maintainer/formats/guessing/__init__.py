"""What is guessed of a first file, and what is said of it."""
