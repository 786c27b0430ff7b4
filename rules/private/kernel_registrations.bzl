"""The ops that a backend implements."""

load(":extract.bzl", "OpFactsInfo", "TOOL_ATTRS", "extract", "extract_each", "facts_providers", "flags")

visibility("//...")

def _kernel_registrations_impl(ctx):
    attrs = ctx.attr
    if not attrs.srcs and not attrs.builtin:
        fail("%s has nothing to read. Give it `srcs` or `builtin`." % ctx.label)
    if attrs.builtin and not attrs.backend:
        fail("%s does not say whose ops are `builtin`. Set `backend`." % ctx.label)
    options = (
        flags("kernels-format", [attrs.format]) +
        flags("domain", [attrs.domain]) +
        flags("define", attrs.defines) +
        flags("undefine", attrs.undefines) +
        flags("domain-constant", attrs.domain_constants) +
        flags("pattern", [attrs.pattern]) +
        flags("open-end", [attrs.open_end])
    )
    facts = extract_each(ctx, "--kernels=%s=" % attrs.backend, options)
    if attrs.builtin:
        builtin = flags("builtin", ["%s=%s" % (attrs.backend, op) for op in attrs.builtin])
        facts.append(extract(ctx, "builtin", options = builtin))
    return facts_providers(facts)

kernel_registrations = rule(
    implementation = _kernel_registrations_impl,
    doc = """The ops that a backend implements, with their versions and types.

Each file is read in an action of its own.

```starlark
kernel_registrations(
    name = "cuda",
    srcs = ["cuda_execution_provider.cc"],
    backend = "cuda",
    builtin = ["Constant"],
)
```
""",
    attrs = TOOL_ATTRS | {
        "backend": attr.string(doc = "The backend. By default, the one that each entry names."),
        "builtin": attr.string_list(
            doc = "Ops that the backend handles with no kernel, as `Name` or `domain:Name`.",
        ),
        "defines": attr.string_list(doc = "Preprocessor names, as `NAME` or `NAME=VALUE`."),
        "domain": attr.string(doc = "The domain of the ops for which `srcs` give none."),
        "domain_constants": attr.string_dict(
            doc = "The domain that each of your own C++ constants stands for.",
        ),
        "format": attr.string(doc = "The format of `srcs`, if their extensions do not tell."),
        "open_end": attr.string(
            doc = "What a range with no end covers in a table or a pattern: `this-schema` or " +
                  "`all-later`.",
            values = ["", "all-later", "this-schema"],
        ),
        "pattern": attr.string(
            doc = "A regex that matches one registration, with a group named `op`, and " +
                  "optionally `domain`, `backend`, `start`, `end` and `types`.",
        ),
        "srcs": attr.label_list(
            doc = "C++ registration files, kernel tables, or any text that `pattern` matches.",
            allow_files = True,
        ),
        "undefines": attr.string_list(doc = "Preprocessor names that are known not to be defined."),
    },
    provides = [OpFactsInfo],
)
