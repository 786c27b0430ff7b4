"""The ops that exist."""

load(":extract.bzl", "OpFactsInfo")
load(":inputs.bzl", "facts_providers", "input_attrs", "read_each")

visibility("//...")

def _op_declarations_impl(ctx):
    return facts_providers(ctx, read_each(ctx, "declared"), may_be_empty = ctx.attr.srcs)

op_declarations = rule(
    implementation = _op_declarations_impl,
    doc = """The ops that exist: the rows of a report, and what its percentages are over.

```starlark
op_declarations(name = "ops", srcs = ["schema.fbs"], enum = "BuiltinOperator")
```
""",
    attrs = input_attrs("declared", "Op lists, schema dumps, operator set headers, `native_functions.yaml`, TableGen, or source that `enum`, `macros` or `pattern` describes."),
    provides = [OpFactsInfo],
)
