"""From the description of an input to its facts: formats, searching, and opcov.toml."""
