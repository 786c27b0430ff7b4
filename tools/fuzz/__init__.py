"""Fuzzing of opcov's parsers, which is run by hand."""
