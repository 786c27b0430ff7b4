"""Joins what the files say into kernels and schemas."""
