"""The ops that a backend implements."""

load(":extract.bzl", "OpFactsInfo", "extract", "flags")
load(":inputs.bzl", "facts_providers", "input_attrs", "option_flags", "read_each")

visibility("//...")

def _kernel_registrations_impl(ctx):
    facts = read_each(ctx, "kernels")
    if ctx.attr.builtin:
        if not ctx.attr.backend:
            fail("%s does not say whose ops are `builtin`. Set `backend`." % ctx.label)
        builtin = flags("builtin", ["%s=%s" % (ctx.attr.backend, op) for op in ctx.attr.builtin])
        facts.append(extract(ctx, "builtin", options = builtin + option_flags({"names": ctx.attr.names})))
    return facts_providers(ctx, facts)

kernel_registrations = rule(
    implementation = _kernel_registrations_impl,
    doc = """The ops that a backend implements, with their versions and types.

Each file of `srcs` is read in an action of its own, and all of `tree` in one.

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
