"""The ops that exist."""

load(":extract.bzl", "OpFactsInfo", "TOOL_ATTRS", "extract_each", "facts_providers", "flags")

visibility("//...")

def _op_declarations_impl(ctx):
    options = flags("declared-format", [ctx.attr.format]) + flags("domain", [ctx.attr.domain])
    return facts_providers(extract_each(ctx, "--declared=", options))

op_declarations = rule(
    implementation = _op_declarations_impl,
    doc = """The ops that exist: the rows of a report, and what its percentages are over.

```starlark
op_declarations(name = "ops", srcs = ["operator_sets.h"])
```
""",
    attrs = TOOL_ATTRS | {
        "domain": attr.string(doc = "The domain of the ops for which `srcs` give none."),
        "format": attr.string(doc = "The format of `srcs`, if their extensions do not tell."),
        "srcs": attr.label_list(
            doc = "ONNX operator set headers, schema dumps or op lists.",
            allow_empty = False,
            allow_files = True,
            mandatory = True,
        ),
    },
    provides = [OpFactsInfo],
)
