"""Parses and runs the C++ that builds type lists, kernels and schemas."""
