"""Whether models will run, and which ops they need."""

load(":extract.bzl", "TOOL_ATTRS", "flags", "run_opcov")
load(":inputs.bzl", "PLUGIN_FILE_ATTRS", "plugin_files", "plugin_flags")
load(":python.bzl", "runfiles_path", "shell_quote")

visibility("//...")

_ATTRS = PLUGIN_FILE_ATTRS | {
    "backends": attr.string_list(doc = "The report's backends to ask about. By default, all."),
    "exclude": attr.string_list(doc = "Globs for files and folders among `models` to leave out."),
    "models": attr.label_list(
        doc = "Models, or folders of them.",
        allow_empty = False,
        allow_files = True,
        mandatory = True,
    ),
    "report": attr.label(
        doc = "A report as JSON: the `NAME_json` target of a `coverage_report`, or a saved file.",
        allow_single_file = [".json", ".pb"],
        mandatory = True,
    ),
}

_VERDICT_ATTRS = {
    "fallbacks": attr.string_list(doc = "Backends that take, in turn, the nodes which the others lack."),
    "no_weights": attr.bool(doc = "Do not look for the files of external weights."),
    "weights": attr.label_list(
        doc = "The models' files of external weights. A model whose file is not here will not run.",
        allow_files = True,
    ),
}

def _model_check_test_impl(ctx):
    arguments = (
        ["check", "--report=runfiles:" + runfiles_path(ctx, ctx.file.report)] +
        flags("backend", ctx.attr.backends) +
        flags("plugin", ["runfiles:" + runfiles_path(ctx, file) for file in ctx.files.plugins]) +
        flags("fallback", ctx.attr.fallbacks) +
        flags("exclude", ctx.attr.exclude) +
        (["--no-weights"] if ctx.attr.no_weights else []) +
        (["--allow-unknown"] if ctx.attr.allow_unknown else []) +
        ["runfiles:" + runfiles_path(ctx, model) for model in ctx.files.models]
    )
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(
        script,
        '#!/bin/sh\nexec "$TEST_SRCDIR"/%s %s "$@"\n' % (
            shell_quote(runfiles_path(ctx, ctx.executable._opcov)),
            " ".join([shell_quote(argument) for argument in arguments]),
        ),
        is_executable = True,
    )
    runfiles = ctx.runfiles([ctx.file.report] + ctx.files.models + ctx.files.weights + plugin_files(ctx))
    return [DefaultInfo(
        executable = script,
        runfiles = runfiles.merge(ctx.attr._opcov[DefaultInfo].default_runfiles),
    )]

model_check_test = rule(
    implementation = _model_check_test_impl,
    doc = """Fails unless every model will run on every backend, and names the nodes in the way.

To catch kernels that are registered and fail, give the report its `op_probes`.

```starlark
model_check_test(
    name = "models_test",
    backends = ["cuda"],
    fallbacks = ["cpu"],
    models = glob(["models/*.onnx"]),
    report = ":coverage_json",
)
```
""",
    attrs = _ATTRS | _VERDICT_ATTRS | {
        "allow_unknown": attr.bool(doc = "Pass where the report cannot tell."),
        "_opcov": attr.label(default = "//tools/opcov", executable = True, cfg = "target"),
    },
    test = True,
)

def _model_check_page_impl(ctx):
    page = ctx.actions.declare_file(ctx.label.name + ".html")
    run_opcov(
        ctx,
        command = "check",
        options = (
            ["--format=html", "--any-verdict"] +
            flags("backend", ctx.attr.backends) +
            flags("fallback", ctx.attr.fallbacks) +
            flags("exclude", ctx.attr.exclude) +
            (["--no-weights"] if ctx.attr.no_weights else []) +
            plugin_flags(ctx)
        ),
        more_inputs = plugin_files(ctx) + ctx.files.weights,
        inputs = {"./": depset(ctx.files.models), "--report=": depset([ctx.file.report])},
        output = page,
        mnemonic = "OpcovModelPage",
        progress_message = "Checking the models of %{label}",
    )
    return [DefaultInfo(files = depset([page]))]

model_check_page = rule(
    implementation = _model_check_page_impl,
    doc = """Writes `NAME.html`: the report's page for the ops of some models, with the verdicts on top.

It builds whatever the verdicts are.

```starlark
model_check_page(
    name = "models",
    testonly = True,
    models = glob(["models/*.onnx"]),
    report = ":coverage_json",
)
```
""",
    attrs = _ATTRS | _VERDICT_ATTRS | TOOL_ATTRS,
)

def _reduced_build_config_impl(ctx):
    config = ctx.actions.declare_file(ctx.label.name + ".config")
    run_opcov(
        ctx,
        command = "check",
        options = (
            ["--format=" + ctx.attr.format] +
            flags("backend", ctx.attr.backends) +
            flags("exclude", ctx.attr.exclude) +
            (["--allow-unknown"] if ctx.attr.allow_unknown else []) +
            plugin_flags(ctx)
        ),
        more_inputs = plugin_files(ctx),
        inputs = {"./": depset(ctx.files.models), "--report=": depset([ctx.file.report])},
        output = config,
        mnemonic = "OpcovBuildConfig",
        progress_message = "Listing the ops that the models of %{label} need",
    )
    return [DefaultInfo(files = depset([config]))]

reduced_build_config = rule(
    implementation = _reduced_build_config_impl,
    doc = """Writes `NAME.config`, the ops that some models need, for `reduced_kernels`.

The report tells which function ops a backend would expand, and to what. A `coverage_report` is
`testonly` unless you say otherwise, and then this must be too.

```starlark
reduced_build_config(
    name = "required_ops",
    testonly = True,
    models = glob(["models/*.onnx"]),
    report = ":coverage_json",
)
```
""",
    attrs = _ATTRS | TOOL_ATTRS | {
        "allow_unknown": attr.bool(doc = "Write it even if the body of a function op is not known."),
        "format": attr.string(doc = "Another of a plug-in's `listings`.", default = "config"),
    },
)
