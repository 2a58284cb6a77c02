"""Fitted measures, ready to search: by a tree where that is exact, otherwise block by block."""
