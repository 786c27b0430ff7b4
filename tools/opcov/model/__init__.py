"""What every layer shares: names, types, versions, coverage, formats and errors."""
