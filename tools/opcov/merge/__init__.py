"""Joins facts into a report. `merge.report.merge` is the entrance."""
