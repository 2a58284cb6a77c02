"""Running scans, and writing their reports."""
