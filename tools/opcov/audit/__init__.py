"""Compares a table that is kept by hand with a report."""
