"""Serialized cases, and the ops they use."""

load(":extract.bzl", "OpFactsInfo", "TOOL_ATTRS", "extract", "facts_providers", "flags")

visibility("//...")

def _op_records_impl(ctx):
    # A test's `data` can name the rule that makes a record, so its facts must name that rule too.
    by_supplier = {}
    for file in ctx.files.srcs:
        by_supplier.setdefault(ctx.label if file.is_source else file.owner, []).append(file)
    if not by_supplier:
        fail("%s has nothing to read: its `srcs` hold no file." % ctx.label)
    return facts_providers([
        extract(
            ctx,
            "records" if label == ctx.label else "/".join(["_" + label.repo_name, label.package or "_", label.name]),
            {"": depset(files)},
            flags("records-format", [ctx.attr.format]) + flags("label", [label]),
            "--records",
        )
        for label, files in by_supplier.items()
    ])

op_records = rule(
    implementation = _op_records_impl,
    doc = """Serialized cases. One action reads all source files, and one the outputs of each rule.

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
