"""Recordings, artificial cases and biofeedback."""
