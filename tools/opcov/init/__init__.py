"""From a checkout to a first project file."""
