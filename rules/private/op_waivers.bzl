"""The cells to leave out, and why."""

load(":extract.bzl", "OpFactsInfo", "TOOL_ATTRS", "extract_each", "facts_providers")

visibility("//...")

def _op_waivers_impl(ctx):
    return facts_providers(extract_each(ctx, "--waivers="))

op_waivers = rule(
    implementation = _op_waivers_impl,
    doc = """The cells to leave out of the percentages, each with a reason.

```starlark
op_waivers(name = "waivers", srcs = ["waivers.csv"])
```
""",
    attrs = TOOL_ATTRS | {
        "srcs": attr.label_list(
            doc = "CSV files with columns `op` and `reason`, and optionally `domain` and `backend`.",
            allow_files = True,
            mandatory = True,
        ),
    },
    provides = [OpFactsInfo],
)
