"""Which rows of a sheet or delimited file are cases."""
