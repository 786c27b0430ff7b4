"""Whether a model will run on a backend, as far as a report can tell."""
