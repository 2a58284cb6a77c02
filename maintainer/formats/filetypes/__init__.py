"""A reader and a writer for each type of file. Readers yield cells as text."""
