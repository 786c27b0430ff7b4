"""Serialized cases, and the ops they use."""

load(":extract.bzl", "OpFactsInfo", "TOOL_ATTRS", "extract", "facts_providers", "flags")

visibility("//...")

def _op_records_impl(ctx):
    inputs = {"": depset(transitive = [src[DefaultInfo].files for src in ctx.attr.srcs])}
    options = flags("records-format", [ctx.attr.format])
    return facts_providers([extract(ctx, "records", inputs, options, "--records")])

op_records = rule(
    implementation = _op_records_impl,
    doc = """Serialized cases, read as one group in one action.

A record that is in a test's `data` is one of that test's cases.

```starlark
op_records(name = "cases", srcs = glob(["testdata/**/*.onnx"]))
```
""",
    attrs = TOOL_ATTRS | {
        "format": attr.string(doc = "The format of `srcs`, if their extensions do not tell."),
        "srcs": attr.label_list(
            doc = "ONNX models or Caffe2 zips.",
            allow_empty = False,
            allow_files = True,
            mandatory = True,
        ),
    },
    provides = [OpFactsInfo],
)
