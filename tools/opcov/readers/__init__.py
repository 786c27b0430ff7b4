"""Turns files into facts. A format is one module here, and one line in `formats.FORMATS`."""
