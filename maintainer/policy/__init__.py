"""Composing steps into policies, the guards, and choosing among candidates."""
