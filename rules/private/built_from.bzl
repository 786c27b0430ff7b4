"""What a library or a binary is built from, as the build graph says. It needs no rules_cc."""

visibility("//...")

BuiltFromInfo = provider(
    doc = "The sources of a target and of its dependencies.",
    fields = {
        "generated": "A depset of the generated files that its users can include.",
        "headers": "The same, of source files.",
        "linked": "Those of `parts` that come with it when it is in `srcs`, as a shared library can be.",
        "parts": "A depset with a `_part` for each target that has sources.",
        "whole": "A depset of the labels of the libraries that a shared library takes whole.",
    },
)

_PUBLIC, _PRIVATE = ["deps"], ["implementation_deps", "dynamic_deps"]
_HEADERS = ("cuh", "def", "h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tcc")
_COMPILED = ("a", "dll", "dylib", "jar", "ld", "lds", "lib", "lo", "o", "obj", "rlib", "so", "")

def _targets(ctx, names):
    values = [getattr(ctx.rule.attr, name, None) for name in names]
    return [
        each[BuiltFromInfo]
        for value in values
        if type(value) == "list"
        for each in value
        if type(each) == "Target" and BuiltFromInfo in each
    ]

def _files(ctx, *names):
    return [
        file
        for name in names
        for file in getattr(ctx.rule.files, name, [])
        if file.is_source or file.is_directory or not (file.extension in _COMPILED or ".so." in file.basename)
    ]

def _whole_archives(ctx):
    """Returns the prebuilt archives that are linked whole, as those with kernels have to be."""
    if not getattr(ctx.rule.attr, "alwayslink", False):
        return []
    srcs = [each for each in getattr(ctx.rule.attr, "srcs", []) if not (BuiltFromInfo in each and each[BuiltFromInfo].linked)]
    files = [file for each in srcs for file in each[DefaultInfo].files.to_list()]
    files += getattr(ctx.rule.files, "static_library", []) + getattr(ctx.rule.files, "pic_static_library", [])
    return [file for file in files if file.extension in ("a", "lib", "lo")]

def _commands(target, sources):
    """Returns the command line of each source that is compiled, by its path."""
    found = {}
    for action in target.actions:
        if action.mnemonic in ("CppCompile", "ObjcCompile"):
            arguments = action.argv or []
            for argument in reversed(arguments):
                if argument in sources:
                    found[argument] = arguments
                    break
    return found

def _part(target, ctx, files, headers, generated):
    """Returns a target's sources, each with its entry of compile_commands.json, or None."""
    sources = {file.path: file for file in files if file.extension not in _HEADERS}
    commands = _commands(target, sources) if sources else {}
    if not (commands or ctx.rule.kind.startswith("cc_")):
        # Nothing says how this rule uses its files, so each is read, and no name is settled.
        sources = {file.path: file for file in files}
    archives = _whole_archives(ctx)
    if not (sources or archives):
        return None
    roots = [ctx.label.workspace_root or ".", ctx.bin_dir.path + "/" + ctx.label.workspace_root]
    unknown = {"arguments": ["-I" + root for root in roots], "open": True}
    return struct(
        label = ctx.label,
        archives = tuple(archives),
        droppable = getattr(ctx.rule.attr, "alwayslink", True) == False,
        entries = tuple([
            (file, json.encode({"file": path} | ({"arguments": commands[path]} if path in commands else unknown)))
            for path, file in sources.items()
        ]),
        headers = headers,
        generated = generated,
    )

def _built_from_impl(target, ctx):
    public, private, in_srcs = _targets(ctx, _PUBLIC), _targets(ctx, _PRIVATE), _targets(ctx, ["srcs"])
    srcs, hdrs = _files(ctx, "srcs"), _files(ctx, "hdrs", "textual_hdrs")
    includable = hdrs + [file for file in srcs if file.extension in _HEADERS]
    if getattr(ctx.rule.attr, "strip_include_prefix", "") or getattr(ctx.rule.attr, "include_prefix", ""):
        includable += [file for action in target.actions for file in action.outputs.to_list() if "/_virtual_includes/" in file.path]
    below = public + private
    headers = depset([file for file in includable if file.is_source], transitive = [each.headers for each in below])
    generated = depset([file for file in includable if not file.is_source], transitive = [each.generated for each in below])
    part = _part(target, ctx, srcs + hdrs if not ctx.rule.kind.startswith("cc_") else srcs, headers, generated)
    linked = [each.linked for each in in_srcs]
    parts = depset([part] if part else [], transitive = [each.parts for each in below] + linked)
    is_shared = ctx.rule.kind == "cc_shared_library"
    return [BuiltFromInfo(
        generated = generated,
        headers = headers,
        linked = parts if ctx.rule.kind.startswith("cc_") else depset(transitive = linked if ctx.rule.kind == "filegroup" else []),
        parts = parts,
        whole = depset(
            [dep.label for dep in ctx.rule.attr.deps] if is_shared else [],
            transitive = [each.whole for each in below + in_srcs],
        ),
    )]

built_from = aspect(implementation = _built_from_impl, attr_aspects = _PUBLIC + _PRIVATE + ["srcs"])

LibrariesInfo = provider(doc = "The libraries that stand where files should.", fields = ["labels"])

def _libraries_impl(target, ctx):
    if ctx.rule.kind == "filegroup":
        return [LibrariesInfo(labels = libraries_among(ctx.rule.attr.srcs))]
    has_only_deps = getattr(ctx.rule.attr, "deps", None) and not target[DefaultInfo].files
    return [LibrariesInfo(labels = [ctx.label] if has_only_deps or ctx.rule.kind.startswith("cc_") else [])]

libraries = aspect(implementation = _libraries_impl, attr_aspects = ["srcs"])

def libraries_among(targets):
    """Returns the labels of the libraries and binaries among the targets of an attribute with `libraries`."""
    return [label for each in targets if LibrariesInfo in each for label in each[LibrariesInfo].labels]
