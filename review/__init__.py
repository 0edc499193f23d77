"""The way from files to reports."""
