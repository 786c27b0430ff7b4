"""The ops that a backend implements."""

load(":extract.bzl", "OpFactsInfo", "extract", "flags")
load(":inputs.bzl", "backend_prefix", "facts_providers", "input_attrs", "option_flags", "read", "read_each", "read_srcs")

visibility("//...")

# More would make an edit cheaper, and the first build dearer: each action starts Python.
_SHARDS = 32

def _read_shards(ctx):
    """A file's shard depends on its path alone, so that adding one reruns one action too."""
    shards = {}
    for file in ctx.files.tree:
        shards.setdefault(hash(file.short_path.split("/", 2)[2] if file.short_path.startswith("../") else file.short_path) % _SHARDS, []).append(file)
    return [
        read(ctx, "kernels", "tree/%d" % number, {backend_prefix(ctx): depset(files)}, ["--search", "--shard"], "--kernels")
        for number, files in sorted(shards.items())
    ]

def _kernel_registrations_impl(ctx):
    # Where an option chooses the format, what a search reads depends on all that it finds.
    if ctx.attr.macros or ctx.attr.pattern or ctx.attr.plugins:
        facts = read_each(ctx, "kernels")
    else:
        facts = _read_shards(ctx) + read_srcs(ctx, "kernels")
    if ctx.attr.builtin:
        if not ctx.attr.backend:
            fail("%s does not say whose ops are `builtin`. Set `backend`." % ctx.label)
        builtin = flags("builtin", ["%s=%s" % (ctx.attr.backend, op) for op in ctx.attr.builtin])
        facts.append(extract(ctx, "builtin", options = builtin + option_flags({"names": ctx.attr.names, "stands_for": ctx.attr.stands_for})))
    return facts_providers(ctx, facts)

kernel_registrations = rule(
    implementation = _kernel_registrations_impl,
    doc = """The ops that a backend implements, with their versions and types.

Each file of `srcs` is read in an action of its own, and `tree` in up to 32, so an edit reruns
only one. With `macros`, `pattern` or `plugins`, all of `tree` is read in one.

```starlark
kernel_registrations(
    name = "cuda",
    srcs = ["cuda_execution_provider.cc"],
    backend = "cuda",
    builtin = ["Constant"],
)
```
""",
    attrs = input_attrs(
        "kernels",
        "C++ registration files, kernel tables, resolve rules, or files that `macros` or " +
        "`pattern` describe. One that registers nothing is an error.",
    ),
    provides = [OpFactsInfo],
)
