"""The ops that a backend implements."""

load(":built_from.bzl", "built_from", "libraries", "libraries_among")
load(":extract.bzl", "OpFactsInfo", "extract", "flags")
load(":inputs.bzl", "backend_prefix", "facts_providers", "input_attrs", "option_flags", "read", "read_each", "read_srcs", "search_flags")
load(":machine.bzl", "to_platform")
load(":read_deps.bzl", "read_deps")
load(":subpackages.bzl", "unentered_packages")

visibility("//...")

# More would make an edit cheaper, and the first build dearer: each action starts Python.
_SHARDS = 32

def _read_shards(ctx):
    """A file's shard depends on its path alone, so that adding one reruns one action too."""
    shards = {}
    for file in ctx.files.tree:
        shards.setdefault(hash(file.short_path.split("/", 2)[2] if file.short_path.startswith("../") else file.short_path) % _SHARDS, []).append(file)
    return [
        read(ctx, "kernels", "tree/%d" % number, {backend_prefix(ctx): depset(files)}, ["--shard"] + (["--search"] if at else search_flags(ctx)), "--kernels")
        for at, (number, files) in enumerate(sorted(shards.items()))
    ]

def _kernel_registrations_impl(ctx):
    for label in libraries_among(ctx.attr.tree + ctx.attr.srcs):
        fail("%s is a library or a binary, and `srcs` and `tree` take files. To read what it is built from, put it in `deps`." % label)
    if ctx.attr.platform and not ctx.attr.deps:
        fail("%s has a `platform`, which applies only to `deps`. Give it those." % ctx.label)

    # Where an option chooses the format, what a search reads depends on all that it finds.
    if ctx.attr.macros or ctx.attr.pattern or ctx.attr.select or ctx.attr.plugins:
        facts = read_each(ctx, "kernels")
    else:
        facts = _read_shards(ctx) + read_srcs(ctx, "kernels")
    facts += read_deps(ctx)
    if ctx.attr.builtin:
        if not ctx.attr.backend:
            fail("%s does not say whose ops are `builtin`. Set `backend`." % ctx.label)
        builtin = flags("builtin", ["%s=%s" % (ctx.attr.backend, op) for op in ctx.attr.builtin])
        facts.append(extract(ctx, "builtin", options = builtin + option_flags({"names": ctx.attr.names, "stands_for": ctx.attr.stands_for})))
    return facts_providers(ctx, facts)

_kernel_registrations = rule(
    implementation = _kernel_registrations_impl,
    doc = """The ops that a backend implements, with their versions and types.

```starlark
kernel_registrations(name = "kernels", deps = [":runtime"], macros = ["REGISTER_OP(backend, op, _)"])
kernel_registrations(name = "cuda", srcs = ["cuda_execution_provider.cc"], builtin = ["Constant"], backend = "cuda")
```

Each file of `srcs` is read in an action of its own, and `deps` and `tree` in up to 32, so an edit
reruns only one. With `macros`, `select`, `pattern` or `plugins`, all of `tree` is read in one.
""",
    attrs = input_attrs(
        "kernels",
        "C++ registration files, kernel tables, resolve rules, or files that `macros` or " +
        "`pattern` describe. One that registers nothing is an error.",
        aspects = [libraries],
    ) | {
        "alwayslink": attr.bool(doc = "The program is linked whole, so no library of `deps` can be dropped."),
        "deps": attr.label_list(
            doc = "Libraries or binaries. [What they are built from](built.md) is read, with the defines " +
                  "that it is compiled with. Nothing is compiled.",
            aspects = [built_from],
            cfg = to_platform,
        ),
        "platform": attr.label(doc = "The platform to read `deps` for. By default, the build's own."),
        "unentered_packages": attr.string_list(doc = "Internal."),
        "_machine": attr.label(default = ":machine", cfg = to_platform),
    },
    provides = [OpFactsInfo],
)

def kernel_registrations(name, **kwargs):
    """Declares the rule of this name. Only a macro can see the packages that a glob did not enter."""
    _kernel_registrations(name = name, unentered_packages = unentered_packages(kwargs.get("tree")), **kwargs)
