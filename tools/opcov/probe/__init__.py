"""Runs generated tests in processes that a backend can crash, and writes their outcomes."""
