"""Reads a model, and finds the ops and types that it uses."""
