"""Runs the tests of a report with Bazel, and keeps their results."""
