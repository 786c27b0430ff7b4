"""Enough of rules_cc to compile and link the examples, with the host's `c++`, on Linux."""

_CcInfo = provider(doc = "What a library gives its users.", fields = ["defines", "headers", "archives"])

def _run(ctx, mnemonic, command, inputs, output):
    ctx.actions.run(
        mnemonic = mnemonic,
        executable = command[0],
        arguments = command[1:],
        inputs = inputs,
        outputs = [output],
        use_default_shell_env = True,
    )

def _gather(deps, field, own = []):
    return depset(own, transitive = [getattr(dep[_CcInfo], field) for dep in deps])

def _compile(ctx, deps):
    defines = _gather(deps, "defines", ctx.attr.defines).to_list() + ctx.attr.local_defines
    flags = ["-fPIC", "-iquote", ".", "-iquote", ctx.bin_dir.path] + ["-D" + each for each in defines]
    headers = _gather(deps, "headers", ctx.files.srcs + ctx.files.hdrs + ctx.files.textual_hdrs)
    objects = []
    for src in [each for each in ctx.files.srcs if each.extension == "cc"]:
        objects.append(ctx.actions.declare_file("_objs/%s/%s.o" % (ctx.label.name, src.basename)))
        command = ["c++"] + flags + ctx.attr.copts + ["-c", src.path, "-o", objects[-1].path]
        _run(ctx, "CppCompile", command, headers, objects[-1])
    return objects

def _link(ctx, output, flags, files, whole = []):
    archives = _gather(ctx.attr.deps, "archives").to_list()
    command = ["c++", "-o", output.path] + flags + [each.path for each in files] + ["-Wl,--start-group"]
    for each in archives:
        is_whole = each.extension == "lo" or each.owner in whole
        command += ["-Wl,--%swhole-archive" % ("" if is_whole else "no-"), each.path]
    _run(ctx, "CppLink", command + ["-Wl,--no-whole-archive,--end-group"], files + archives, output)

def _cc_library_impl(ctx):
    deps, archives = ctx.attr.deps + ctx.attr.implementation_deps, []
    objects = _compile(ctx, deps)
    if objects:
        archives.append(ctx.actions.declare_file("lib%s.%s" % (ctx.label.name, "lo" if ctx.attr.alwayslink else "a")))
        _run(ctx, "CppArchive", ["ar", "rcs"] + [each.path for each in archives + objects], objects, archives[0])
    return [DefaultInfo(files = depset(archives)), _CcInfo(
        defines = _gather(ctx.attr.deps, "defines", ctx.attr.defines),
        headers = _gather(ctx.attr.deps, "headers", ctx.files.hdrs + ctx.files.textual_hdrs),
        archives = _gather(deps, "archives", archives),
    )]

def _cc_shared_library_impl(ctx):
    library = ctx.actions.declare_file("lib%s.so" % ctx.label.name)
    flags = ["-shared", "-Wl,-soname," + library.basename]
    _link(ctx, library, flags, [], whole = [dep.label for dep in ctx.attr.deps])
    return [DefaultInfo(files = depset([library]))]

def _cc_binary_impl(ctx):
    program, shared = ctx.actions.declare_file(ctx.label.name), ctx.files.dynamic_deps
    root = "$ORIGIN/" + "../" * program.short_path.count("/")
    flags = ["-Wl,--no-as-needed"] + ["-Wl,-rpath," + root + each.owner.package for each in shared]
    _link(ctx, program, flags, _compile(ctx, ctx.attr.deps) + shared)
    return [DefaultInfo(executable = program, runfiles = ctx.runfiles(shared))]

_DEPS = {"deps": attr.label_list(providers = [_CcInfo])}
_ATTRS = _DEPS | {
    "copts": attr.string_list(),
    "defines": attr.string_list(),
    "hdrs": attr.label_list(allow_files = True),
    "local_defines": attr.string_list(),
    "srcs": attr.label_list(allow_files = True),
    "textual_hdrs": attr.label_list(allow_files = True),
}

cc_library = rule(
    implementation = _cc_library_impl,
    attrs = _ATTRS | {"alwayslink": attr.bool(), "implementation_deps": _DEPS["deps"]},
)
cc_shared_library = rule(implementation = _cc_shared_library_impl, attrs = _DEPS)
cc_binary = rule(
    implementation = _cc_binary_impl,
    attrs = _ATTRS | {"dynamic_deps": attr.label_list()},
    executable = True,
)
