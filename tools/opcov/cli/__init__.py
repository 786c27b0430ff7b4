"""The command line. Each subcommand is one module, and one line in `main.COMMANDS`."""
