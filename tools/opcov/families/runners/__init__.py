"""A family."""
