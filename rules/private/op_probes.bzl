"""Generated tests, run on a backend by actions or, where it needs a device, by a test."""

load(":extract.bzl", "OpFactsInfo", "TOOL_ATTRS", "extract", "flags")
load(":helpers.bzl", "helper_attrs", "helper_name")
load(":inputs.bzl", "PLUGIN_FILE_ATTRS", "facts_providers", "plugin_files")
load(":python.bzl", "runfiles_path", "shell_quote")

visibility("//...")

_ProbeTestInfo = provider(doc = "Probes that only a test runs.", fields = {"label": "That test."})

# Shell words. `observe` looks for the table under this name.
_AS_A_TEST = [
    '"--shard=$((${TEST_SHARD_INDEX:-0} + 1))/${TEST_TOTAL_SHARDS:-1}"',
    '"--output=$TEST_UNDECLARED_OUTPUTS_DIR/probes.csv"',
]

def _command_impl(ctx):
    arguments = ["probe", ctx.attr.kind]
    arguments += ["--plugin=runfiles:" + runfiles_path(ctx, file) for file in ctx.files.plugins]
    arguments += ctx.attr.arguments
    if ctx.file.src:
        arguments[-1] += "=runfiles:" + runfiles_path(ctx, ctx.file.src)
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.expand_template(
        template = ctx.file._template,
        output = script,
        substitutions = {
            "%{arguments}": " ".join([shell_quote(each) for each in arguments] + ctx.attr.shell_words),
            "%{environment}": " ".join([shell_quote("%s=%s" % each) for each in ctx.attr.env.items()]),
            "%{opcov}": shell_quote(runfiles_path(ctx, ctx.executable.opcov)),
        },
        is_executable = True,
    )
    runfiles = ctx.runfiles([ctx.executable.opcov] + ctx.files.src + ctx.files.data + plugin_files(ctx)).merge_all(
        [target[DefaultInfo].default_runfiles for target in [ctx.attr.opcov] + ctx.attr.data],
    )
    return [DefaultInfo(executable = script, runfiles = runfiles)]

_COMMAND_ATTRS = PLUGIN_FILE_ATTRS | {
    "arguments": attr.string_list(doc = "With `src`, its path is added to the last one."),
    "data": attr.label_list(allow_files = True),
    "env": attr.string_dict(),
    "kind": attr.string(),
    "opcov": attr.label(executable = True, cfg = "target"),
    "shell_words": attr.string_list(doc = "More arguments, for the shell to expand."),
    "src": attr.label(allow_single_file = [".py"]),
    "_template": attr.label(default = ":probe.sh.tpl", allow_single_file = True),
}

_command = rule(implementation = _command_impl, attrs = _COMMAND_ATTRS, executable = True)
_command_test = rule(implementation = _command_impl, attrs = _COMMAND_ATTRS, test = True)

def _one_worker(_os, _inputs):
    return {"cpu": 1, "memory": 1024}

def _op_probes_impl(ctx):
    count, parts = ctx.attr.shard_count, []
    for number in range(1, count + 1):
        parts.append(ctx.actions.declare_file("%s.shards/%d.csv" % (ctx.label.name, number)))
        ctx.actions.run(
            executable = ctx.executable.command,
            arguments = ["--shard=%d/%d" % (number, count), "--output=" + parts[-1].path],
            outputs = [parts[-1]],
            execution_requirements = {"block-network": ""},
            mnemonic = "OpcovProbe",
            progress_message = "Probing for %%{label}, part %d of %d" % (number, count),
            resource_set = _one_worker,
            toolchain = None,
        )
    ctx.actions.run_shell(
        command = """awk 'NR == 1 || FNR > 1' "${@:2}" >"$1" """,
        arguments = [ctx.actions.args().add(ctx.outputs.table).add_all(parts)],
        inputs = parts,
        outputs = [ctx.outputs.table],
        mnemonic = "OpcovJoin",
        progress_message = "Joining the probes of %{label}",
        use_default_shell_env = True,
    )
    return facts_providers(ctx, [extract(ctx, "probes", {"--results=": depset([ctx.outputs.table])})])

_op_probes = rule(
    implementation = _op_probes_impl,
    attrs = TOOL_ATTRS | {
        "command": attr.label(executable = True, cfg = "exec"),
        "shard_count": attr.int(),
        "table": attr.output(),
    },
    provides = [OpFactsInfo],
)

def _observed_probes_impl(ctx):
    label = ctx.label.same_package_label(ctx.attr.test_name)
    return facts_providers(ctx, [], may_be_empty = True) + [_ProbeTestInfo(label = label)]

# It does not depend on the test, so that the report builds where the backend does not.
_observed_probes = rule(
    implementation = _observed_probes_impl,
    attrs = {"test_name": attr.string()},
    provides = [OpFactsInfo],
)

def _probe_tests_impl(ctx):
    listing = ctx.actions.declare_file(ctx.label.name + ".txt")
    labels = [dep[_ProbeTestInfo].label for dep in ctx.attr.deps if _ProbeTestInfo in dep]
    ctx.actions.write(listing, "".join(["%s\n" % label for label in labels]))
    return [DefaultInfo(files = depset([listing]))]

probe_tests = rule(
    implementation = _probe_tests_impl,
    doc = "A file that lists the tests that run the probes among a report's `deps`.",
    attrs = {"deps": attr.label_list()},
)

def op_probes(
        name,
        backend = "",
        device = "",
        src = None,
        data = [],
        opcov = Label("//tools/opcov"),
        kind = "",
        ops = [],
        env = {},
        timeout_seconds = None,
        memory_mb = None,
        shard_count = 4,
        as_test = False,
        plugins = [],
        plugin_deps = [],
        **kwargs):
    """Runs [generated tests](probes.md) on a backend, in sandboxed and cached actions.

    | Target | What it is |
    |---|---|
    | `NAME` | The outcomes, for the `deps` of a `coverage_report` |
    | `NAME.csv` | Their table, unless `as_test` |
    | `NAME_test` | With `as_test`: writes each shard's table to `test.outputs/probes.csv` |
    | `NAME_export` | To run with `-- PROBE --output-dir=FOLDER`: writes out that probe |

    ```starlark
    op_probes(name = "probes", backend = "npu", src = "backend.py", opcov = ":opcov_with_onnx")
    ```

    Args:
      name: The target's name.
      backend: What runs ONNX's models, as for `--backend`. With `src`, just its name in the report.
      device: What runs PyTorch's samples, as for `--device`. With `src`, just its name.
      src: The Python file that is the backend, or the device.
      data: What it imports from its own folder, and the libraries and files that it loads.
      opcov: A program that runs `python -m opcov` where onnx or torch is installed. By default
        the toolchain's Python, which must then have the package.
      kind: `onnx` for a backend and `torch` for a device, unless you name a plug-in's.
      ops: Only the probes of these ops.
      env: Environment variables for the backend.
      timeout_seconds: A probe that takes longer hangs. By default, as for `--timeout`.
      memory_mb: A probe that takes more is out of memory. By default, as for `--memory`.
      shard_count: How many actions share the work. Each takes one core.
      as_test: For a backend that needs a device: no build runs the probes, and the report's
        `NAME_observe` runs them as a sharded test.
      plugins: Python files that add kinds of probe.
      plugin_deps: Modules that the plug-ins import from their own folders.
      **kwargs: Common attributes. With `as_test` they are the test's, such as `tags` or `timeout`.
    """
    if bool(backend) == bool(device):
        fail("op_probes %r needs either a `backend` or a `device`." % name)
    if shard_count < 1:
        fail("op_probes %r needs a `shard_count` of 1 or more." % name)
    tool = {
        "env": env,
        "kind": kind or ("onnx" if backend else "torch"),
        "opcov": opcov,
        "plugin_deps": plugin_deps,
        "plugins": plugins,
    }
    probing = tool | {
        "arguments": (
            ["--jobs=1"] + flags("op", ops) + flags("timeout", [timeout_seconds]) +
            flags("memory", [memory_mb]) + flags("backend", [backend]) + flags("device", [device])
        ),
        "data": data,
        "src": src,
    }
    shared = {key: kwargs[key] for key in ("testonly", "visibility") if key in kwargs}
    if as_test:
        shared = {"testonly": True} | shared
        attrs = {"timeout": "long"} | kwargs | {"tags": helper_attrs(kwargs)["tags"]}
        _command_test(name = name + "_test", shard_count = shard_count, shell_words = _AS_A_TEST, **(probing | attrs))
        _observed_probes(name = name, test_name = name + "_test", **shared)
    else:
        command = helper_name(name, "command")
        _command(name = command, **(probing | helper_attrs(kwargs)))
        _op_probes(name = name, command = command, shard_count = shard_count, table = name + ".csv", **kwargs)
    _command(name = name + "_export", shell_words = ["--export"], tags = ["manual"], **(tool | shared))
