"""The record: checking it, looking through it and copying it."""
