"""From tests, lists and results to what each cell says of its cases."""
