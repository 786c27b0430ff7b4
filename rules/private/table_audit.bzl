"""The test of a table that is kept by hand."""

load(":extract.bzl", "flags")
load(":gates.bzl", "in_runfiles", "opcov_command")
load(":python.bzl", "python_test")

visibility("//...")

def table_audit_test(
        name,
        table,
        report,
        columns = {},
        marks = {},
        aliases = [],
        ignore = [],
        only_supported = False,
        strict = True,
        **kwargs):
    """Fails if a table that is kept by hand has a false claim, an absent op or a stale row.

    ```starlark
    table_audit_test(name = "status_test", report = ":coverage_json", table = "status.md")
    ```

    Args:
      name: The name of the test.
      table: The Markdown or reStructuredText file.
      report: A report as JSON: the `NAME_json` target of a `coverage_report`, or a saved file.
      columns: A dict from a column's header to the backend that it is about, or to `nothing`.
        By default, a column is about the backend that it names.
      marks: A dict from a mark of your own to what it claims: `yes`, `partial`, `some` (either),
        `no` or `nothing`.
      aliases: CSV files with the columns `name` and `op`, for the table's own names.
      ignore: Globs for rows and ops to leave unchecked.
      only_supported: An op needs a row only if one of the table's backends has it.
      strict: Fail if a claim could not be checked.
      **kwargs: Common attributes of tests, such as `tags`.
    """
    arguments = (
        ["audit", in_runfiles(table), "--report=" + in_runfiles(report)] +
        flags("column", columns) +
        flags("mark", marks) +
        flags("aliases", [in_runfiles(each) for each in aliases]) +
        flags("ignore", ignore) +
        (["--only-supported"] if only_supported else []) +
        ([] if strict else ["--no-strict"])
    )
    opcov_command(python_test, name, arguments, [table, report] + aliases, kwargs)
