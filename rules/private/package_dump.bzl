"""What an installed package knows, as inputs for a report."""

load(":inputs.bzl", "PLUGIN_FILE_ATTRS", "plugin_files", "plugin_flags")

visibility("//...")

def _package_dump_impl(ctx):
    folder = ctx.actions.declare_directory(ctx.label.name)
    arguments = ctx.actions.args().add("dump", ctx.attr.package).add_all(plugin_flags(ctx)).add("--no-list")
    arguments.add_all([folder], format_each = "--output-dir=%s", expand_directories = False)
    arguments.add_all(ctx.attr.only, format_each = "--only=%s")
    ctx.actions.run(
        executable = ctx.executable.opcov,
        arguments = [arguments],
        inputs = plugin_files(ctx),
        outputs = [folder],
        execution_requirements = {"block-network": ""},
        mnemonic = "OpcovDump",
        progress_message = "Dumping %s for %%{label}" % ctx.attr.package,
        toolchain = None,
    )
    return [DefaultInfo(files = depset([folder]), runfiles = ctx.runfiles([folder]))]

package_dump = rule(
    implementation = _package_dump_impl,
    doc = """The folder that `opcov dump` writes, for the `tree` of an input to search.

```starlark
package_dump(name = "onnx", package = "onnx", opcov = ":opcov_with_onnx")
op_declarations(name = "schemas", tree = [":onnx"])
op_records(name = "models", tree = [":onnx"])
```
""",
    attrs = PLUGIN_FILE_ATTRS | {
        "only": attr.string_list(doc = "Just these files or folders of it, such as `schemas.json`."),
        "opcov": attr.label(
            doc = "A program that runs `python -m opcov` where the package is installed. By " +
                  "default the toolchain's Python, which must then have the package.",
            default = "//tools/opcov",
            executable = True,
            cfg = "exec",
        ),
        "package": attr.string(doc = "What to ask: `onnx` or `onnxruntime`.", mandatory = True),
    },
)
