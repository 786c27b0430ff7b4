"""Compares two reports, cell by cell."""
