"""From the description of an input to its facts: its files are found, read and shaped."""
