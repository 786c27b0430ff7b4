"""Other names for declared ops."""

load(":extract.bzl", "OpFactsInfo")
load(":inputs.bzl", "facts_providers", "input_attrs", "read_each")

visibility("//...")

def _op_aliases_impl(ctx):
    return facts_providers(ctx, read_each(ctx, "aliases"), may_be_empty = True)

op_aliases = rule(
    implementation = _op_aliases_impl,
    doc = """What the other inputs call the declared ops, where they call them something else.

```starlark
op_aliases(name = "aliases", srcs = ["aliases.csv"])
```
""",
    attrs = input_attrs("aliases", "CSV files with columns `name` and `op`. A name can stand for several ops."),
    provides = [OpFactsInfo],
)
