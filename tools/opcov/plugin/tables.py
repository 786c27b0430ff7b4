"""Reading CSV files, however they were saved."""

from opcov.syntax.table import Table, TableRow, column_names, has_header, rows

__all__ = ["Table", "TableRow", "column_names", "has_header", "rows"]
