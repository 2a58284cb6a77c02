"""Erasing cases, and all that they left behind."""
