"""The cells to leave out, and why."""

load(":extract.bzl", "OpFactsInfo")
load(":inputs.bzl", "facts_providers", "input_attrs", "read_each")

visibility("//...")

def _op_waivers_impl(ctx):
    return facts_providers(ctx, read_each(ctx, "waivers"), may_be_empty = True)

op_waivers = rule(
    implementation = _op_waivers_impl,
    doc = """The cells to leave out of the percentages, each with a reason.

```starlark
op_waivers(name = "waivers", srcs = ["waivers.csv"])
```
""",
    attrs = input_attrs("waivers", "CSV files with columns `op` and `reason`, and optionally `domain` and `backend`."),
    provides = [OpFactsInfo],
)
