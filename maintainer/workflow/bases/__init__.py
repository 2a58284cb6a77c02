"""A base as a whole: its definition, its revisions and where it stands."""
