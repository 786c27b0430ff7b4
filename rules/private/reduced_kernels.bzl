"""Registration files with only the kernels that a reduced build needs."""

load(":extract.bzl", "OpFactsInfo", "TOOL_ATTRS", "flags", "run_opcov")
load(":inputs.bzl", "PLUGIN_ATTRS", "option_flags", "plugin_files", "plugin_flags")
load(":options.bzl", "OPTIONS")

visibility("//...")

_FLAGS = {"defines": "define", "domain_constants": "domain-constant", "undefines": "undefine"}
_SWITCHES = {"all_entries": "--all-entries", "ignore_types": "--ignore-types"}

def _reduce(ctx, src, inputs):
    path = src.short_path.removeprefix(ctx.label.package + "/").replace("../", "external/")
    output = ctx.actions.declare_file("%s/%s" % (ctx.label.name, path))
    options = [each for name, flag in _FLAGS.items() for each in flags(flag, getattr(ctx.attr, name))]
    options += plugin_flags(ctx) + option_flags(ctx.attr.options)
    run_opcov(
        ctx,
        command = "reduce",
        options = options + [flag for name, flag in _SWITCHES.items() if getattr(ctx.attr, name)],
        inputs = {"--config=": depset([ctx.file.config])} | inputs,
        more_inputs = plugin_files(ctx),
        output = output,
        mnemonic = "OpcovReduce",
        progress_message = "Reducing %s for %%{label}" % src.basename,
    )
    return output

def _reduced_kernels_impl(ctx):
    declared = depset(transitive = [dep[OpFactsInfo].facts for dep in ctx.attr.declared])
    outputs = [
        _reduce(ctx, src, {
            "--extended-minimal=": depset(ctx.files.extended_minimal),
            "--facts=": declared,
            "--kernels=": depset([src]),
            "--other-kernels=": depset([other for other in ctx.files.srcs if other != src]),
        })
        for src in ctx.files.srcs
    ]
    outputs += [_reduce(ctx, src, {"--type-control=": depset([src])}) for src in ctx.files.type_control]
    return [DefaultInfo(files = depset(outputs))]

reduced_kernels = rule(
    implementation = _reduced_kernels_impl,
    doc = """ONNX Runtime's registration files, with the kernels that are not needed commented out.

The output for `PATH` is `NAME/PATH`. A warning names each required op that none of `srcs` has a
kernel for.

```starlark
reduced_kernels(
    name = "mobile",
    srcs = ["cpu_contrib_kernels.cc", "cpu_execution_provider.cc"],
    config = "required_ops.config",
    declared = [":onnx"],
)
```
""",
    attrs = TOOL_ATTRS | PLUGIN_ATTRS | {name: OPTIONS["kernels"][name] for name in _FLAGS} | {
        "all_entries": attr.bool(
            doc = "Also reduce the contrib entries that ONNX Runtime's own reducer always keeps.",
        ),
        "config": attr.label(
            doc = "The ops, opsets and types that the build needs.",
            allow_single_file = True,
            mandatory = True,
        ),
        "declared": attr.label_list(
            doc = "`op_declarations` targets. Without them, an open-ended kernel stays for " +
                  "every later opset.",
            providers = [OpFactsInfo],
        ),
        "extended_minimal": attr.label(
            doc = "`layout_transformation_potentially_added_ops.h`. The ops that it lists for an " +
                  "extended minimal build are kept too.",
            allow_single_file = True,
        ),
        "ignore_types": attr.bool(doc = "Reduce by ops and opsets alone."),
        "srcs": attr.label_list(
            doc = "The registration files of the build.",
            allow_empty = False,
            allow_files = True,
            mandatory = True,
        ),
        "type_control": attr.label(
            doc = "`op_kernel_type_control_overrides.inc`. One more output is this file, with " +
                  "the config's types filled in.",
            allow_single_file = True,
        ),
    },
)
