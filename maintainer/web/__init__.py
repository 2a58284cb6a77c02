"""The review app and the JSON API."""
