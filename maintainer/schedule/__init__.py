"""When scans and backups are due, and the child processes that run them."""
