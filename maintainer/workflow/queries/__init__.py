"""Answering queries from memory, and taking a person's verdict on the answers."""
