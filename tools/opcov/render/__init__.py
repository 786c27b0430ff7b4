"""Turns a report into what users see. `formats.render` is the entrance."""
