"""Reads the op resolvers that register LiteRT's kernels."""
