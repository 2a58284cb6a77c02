"""Cases on their way in, and a person's changes to them."""
