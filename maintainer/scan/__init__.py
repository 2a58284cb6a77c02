"""The scan itself: cases and settings in, a plan with its figures out. It writes nothing."""
