"""Remarks on cells."""

load(":extract.bzl", "OpFactsInfo")
load(":inputs.bzl", "facts_providers", "input_attrs", "read_each")

visibility("//...")

def _op_notes_impl(ctx):
    return facts_providers(ctx, read_each(ctx, "notes"), may_be_empty = True)

op_notes = rule(
    implementation = _op_notes_impl,
    doc = """Remarks to show in cells, such as an op's limitations on a backend.

```starlark
op_notes(name = "notes", srcs = ["limitations.csv"])
```
""",
    attrs = input_attrs("notes", "CSV files with columns `op` and `note`, and optionally `domain` and `backend`; or source that `pattern` describes."),
    provides = [OpFactsInfo],
)
