"""Serialized cases, and the ops they use."""

load(":extract.bzl", "OpFactsInfo", "flags")
load(":inputs.bzl", "facts_providers", "input_attrs", "read", "read_tree")

visibility("//...")

def _op_records_impl(ctx):
    # A test's `data` can name the rule that makes a record, so its facts must name that rule too.
    by_supplier = {}
    for file in ctx.files.srcs:
        by_supplier.setdefault(ctx.label if file.is_source else file.owner, []).append(file)
    target = "//%s:%s" % (ctx.label.package, ctx.label.name)
    return facts_providers(ctx, read_tree(ctx, "records") + [
        read(
            ctx,
            "records",
            "records" if label == ctx.label else "/".join(["_" + label.repo_name, label.package or "_", label.name]),
            {"": depset(files)},
            flags("label", [label]) + flags("input-name", [target]),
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
    attrs = input_attrs("records", "ONNX models or Caffe2 zips."),
    provides = [OpFactsInfo],
)
