"""A base's decision rules, and their versions."""
