"""The charts of a report. Importing one loads matplotlib."""
