"""The op resolver that a tflite-micro program needs for its models."""

load(":extract.bzl", "TOOL_ATTRS", "flags", "run_opcov")

visibility("//...")

def _micro_op_resolver_impl(ctx):
    header = ctx.actions.declare_file(ctx.label.name + ".h")
    run_opcov(
        ctx,
        command = "check",
        options = ["--format=resolver"] + flags("exclude", ctx.attr.exclude),
        inputs = {"./": depset(ctx.files.models), "--report=": depset([ctx.file.report])},
        output = header,
        mnemonic = "OpcovMicroResolver",
        progress_message = "Writing the op resolver of %{label}",
    )
    return [DefaultInfo(files = depset([header]))]

micro_op_resolver = rule(
    implementation = _micro_op_resolver_impl,
    doc = """Writes `NAME.h`, with the `MicroMutableOpResolver` calls that some models need.

List it in the `hdrs` or `srcs` of a C++ target. For one that is not a test, give the
`coverage_report` `testonly = False`.

```starlark
micro_op_resolver(
    name = "model_ops",
    models = glob(["models/*.tflite"]),
    report = ":coverage_json",
)
```
""",
    attrs = TOOL_ATTRS | {
        "exclude": attr.string_list(doc = "Globs for files and folders among `models` to leave out."),
        "models": attr.label_list(
            doc = "`.tflite` models, or folders of them.",
            allow_empty = False,
            allow_files = True,
            mandatory = True,
        ),
        "report": attr.label(
            doc = "A report that has `micro_mutable_op_resolver.h` among its kernels: the " +
                  "`NAME_json` target of a `coverage_report`, or a saved file.",
            allow_single_file = [".json", ".pb"],
            mandatory = True,
        ),
    },
)
