"""Who may use the review app and the API."""
