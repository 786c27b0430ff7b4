"""Reduced builds: their configs, and the kernel tables that they leave."""
