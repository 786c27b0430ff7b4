"""What every layer shares: op names, types, version ranges and errors."""
