"""What became of everything that was read."""
