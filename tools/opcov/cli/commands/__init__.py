"""Each command is one module here, and one line in `main.COMMANDS`."""
