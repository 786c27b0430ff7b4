"""Measures opcov beside its baselines. See docs/performance.md."""
