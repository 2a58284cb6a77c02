"""Cron expressions, and when the next run is due."""
