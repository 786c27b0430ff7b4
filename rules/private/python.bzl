"""Just enough rules to run Python, so that rules_opcov depends on no other module."""

load(":toolchain.bzl", "TOOLCHAIN_TYPE")

visibility("//...")

_PythonInfo = provider(
    doc = "Python code that is in the target's runfiles.",
    fields = {"imports": "A depset of the runfiles folders to import from."},
)

def runfiles_path(ctx, file):
    """Returns the path by which the runfiles library finds a file."""
    if file.short_path.startswith("../"):
        return file.short_path.removeprefix("../")
    return ctx.workspace_name + "/" + file.short_path

def shell_quote(text):
    """Returns `text` as one word of a shell command."""
    return "'" + text.replace("'", "'\\''") + "'"

def _gather(ctx):
    repository = ctx.label.repo_name or ctx.workspace_name
    imports = depset(
        [repository + "/" + folder for folder in ctx.attr.imports] +
        [runfiles_path(ctx, folder) for folder in ctx.files.site_packages],
        transitive = [dep[_PythonInfo].imports for dep in ctx.attr.deps],
    )
    runfiles = ctx.runfiles(ctx.files.srcs + ctx.files.data + ctx.files.site_packages).merge_all(
        [target[DefaultInfo].default_runfiles for target in ctx.attr.deps + ctx.attr.data],
    )
    return imports, runfiles

def _library_impl(ctx):
    imports, runfiles = _gather(ctx)
    return [DefaultInfo(runfiles = runfiles), _PythonInfo(imports = imports)]

def _archive_impl(ctx):
    python = ctx.toolchains[TOOLCHAIN_TYPE]
    archive = ctx.actions.declare_file(ctx.label.name + ".zip")
    above = runfiles_path(ctx, archive).rsplit("/", 2)[0] + "/"
    listing = ctx.actions.args().use_param_file("%s", use_always = True).set_param_file_format("multiline")
    for src in ctx.files.srcs:
        listing.add(runfiles_path(ctx, src).removeprefix(above)).add(src)
    ctx.actions.run(
        executable = python.interpreter,
        arguments = ["-S", "-B", "-X", "utf8", ctx.file._precompile.path, archive.path, listing],
        inputs = ctx.files.srcs + [ctx.file._precompile],
        tools = python.files,
        outputs = [archive],
        # Python 3.10 writes the members of a set in the order of their hashes.
        env = {"PYTHONHASHSEED": "0"},
        execution_requirements = {"block-network": ""},
        mnemonic = "OpcovPrecompile",
        progress_message = "Compiling %{label}",
        toolchain = TOOLCHAIN_TYPE,
    )
    return [
        DefaultInfo(files = depset([archive]), runfiles = ctx.runfiles([archive])),
        _PythonInfo(imports = depset([runfiles_path(ctx, archive)])),
    ]

def _expand(ctx, argument):
    """Expands a path at the end of an argument, less the quotes that Bazel gives an unusual one."""
    before, start, rest = argument.partition("$(rlocationpath ")
    path = ctx.expand_location(start + rest, ctx.attr.data)
    return before + (path[1:-1].replace("'\\''", "'") if path.startswith("'") else path)

def _executable_impl(ctx):
    imports, runfiles = _gather(ctx)
    python = (ctx.attr.python[platform_common.ToolchainInfo] if ctx.attr.python else ctx.toolchains[TOOLCHAIN_TYPE])
    folders = imports.to_list() + [runfiles_path(ctx, folder) for folder in python.site_packages]
    arguments = [":".join(folders), ctx.attr.module] + [_expand(ctx, each) for each in ctx.attr.fixed_args]
    launcher = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.expand_template(
        template = ctx.file._launcher,
        output = launcher,
        substitutions = {
            "%{arguments}": " ".join([shell_quote(argument) for argument in arguments]),
            "%{interpreter}": shell_quote(runfiles_path(ctx, python.interpreter)),
        },
        is_executable = True,
    )
    return [
        DefaultInfo(
            executable = launcher,
            runfiles = runfiles.merge(ctx.runfiles(transitive_files = python.files)),
        ),
        RunEnvironmentInfo(
            environment = {
                name: ctx.expand_location(value, ctx.attr.data)
                for name, value in ctx.attr.env.items()
            },
            inherited_environment = getattr(ctx.attr, "env_inherit", []),
        ),
    ]

_LIBRARY_ATTRS = {
    "data": attr.label_list(doc = "Files to put in the runfiles.", allow_files = True),
    "deps": attr.label_list(doc = "Libraries to import.", providers = [_PythonInfo]),
    "imports": attr.string_list(doc = "Folders to import from, below the repository's root."),
    "site_packages": attr.label_list(doc = "Folders of installed wheels.", allow_files = True),
    "srcs": attr.label_list(doc = "Python files.", allow_files = [".py"]),
}

_EXECUTABLE_ATTRS = _LIBRARY_ATTRS | {
    "env": attr.string_dict(doc = "Environment variables. Locations in `data` are expanded."),
    "fixed_args": attr.string_list(
        doc = "The first arguments, however it is run. Each can end in the `$(rlocationpath)` of some `data`.",
    ),
    "module": attr.string(doc = "The module to run, as with `python -m`.", mandatory = True),
    "python": attr.label(
        doc = "An `opcov_toolchain` to use in place of the registered one.",
        providers = [platform_common.ToolchainInfo],
    ),
    "_launcher": attr.label(default = ":launcher.sh.tpl", allow_single_file = True),
}

python_library = rule(
    implementation = _library_impl,
    doc = "Python code for other targets to import.",
    attrs = _LIBRARY_ATTRS,
)

python_archive = rule(
    implementation = _archive_impl,
    doc = """The Python package in this folder, compiled into one file for other targets to import.

An action cannot write bytecode, so with a `python_library` each one compiles its imports anew.
""",
    attrs = {
        "srcs": attr.label_list(doc = "The package's modules and data.", allow_files = True),
        "_precompile": attr.label(default = ":precompile.py", allow_single_file = True),
    },
    toolchains = [TOOLCHAIN_TYPE],
)

python_binary = rule(
    implementation = _executable_impl,
    doc = "Runs a Python module.",
    attrs = _EXECUTABLE_ATTRS,
    executable = True,
    toolchains = [TOOLCHAIN_TYPE],
)

python_test = rule(
    implementation = _executable_impl,
    doc = "Runs a Python module as a test.",
    attrs = _EXECUTABLE_ATTRS | {
        "env_inherit": attr.string_list(doc = "Variables to take from the user's environment."),
    },
    test = True,
    toolchains = [TOOLCHAIN_TYPE],
)
