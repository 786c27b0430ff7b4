"""Reading CSV files, however they were saved."""

from opcov.syntax.table import CsvFile, TableRow, column_names, has_header, rows

__all__ = ["CsvFile", "TableRow", "column_names", "has_header", "rows"]
