"""One folder for each source of inputs."""
