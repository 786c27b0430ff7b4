"""The ops that a backend implements."""

load(":extract.bzl", "OpFactsInfo", "TOOL_ATTRS", "extract", "extract_each", "facts_providers", "flags")

visibility("//...")

PREPROCESSOR_ATTRS = {
    "defines": attr.string_list(doc = "Preprocessor names, as `NAME` or `NAME=VALUE`."),
    "domain_constants": attr.string_dict(
        doc = "The domain that each of your own C++ constants stands for.",
    ),
    "undefines": attr.string_list(doc = "Preprocessor names that are known not to be defined."),
}

def preprocessor_flags(attrs):
    """Returns the flags that stand for `PREPROCESSOR_ATTRS`."""
    return (
        flags("define", attrs.defines) +
        flags("undefine", attrs.undefines) +
        flags("domain-constant", attrs.domain_constants)
    )

def _kernel_registrations_impl(ctx):
    attrs = ctx.attr
    if not ctx.files.srcs and not ctx.files.tree and not attrs.builtin:
        fail("%s has nothing to read. Give it `srcs`, `tree` or `builtin`." % ctx.label)
    if attrs.builtin and not attrs.backend:
        fail("%s does not say whose ops are `builtin`. Set `backend`." % ctx.label)
    options = (
        flags("kernels-format", [attrs.format]) +
        flags("domain", [attrs.domain]) +
        preprocessor_flags(attrs) +
        flags("macro", attrs.macros) +
        flags("pattern", [attrs.pattern]) +
        flags("open-end", [attrs.open_end])
    )
    facts = extract_each(ctx, "--kernels=%s=" % attrs.backend, options)
    if ctx.files.tree:
        tree = {attrs.backend + "=": depset(ctx.files.tree)}
        facts.append(extract(ctx, "tree", tree, options + ["--search"], "--kernels"))
    if attrs.builtin:
        builtin = flags("builtin", ["%s=%s" % (attrs.backend, op) for op in attrs.builtin])
        facts.append(extract(ctx, "builtin", options = builtin))
    return facts_providers(facts)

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
    attrs = TOOL_ATTRS | PREPROCESSOR_ATTRS | {
        "backend": attr.string(
            doc = "The backend. By default, the one that each entry names or, for resolve " +
                  "rules, their folder.",
        ),
        "builtin": attr.string_list(
            doc = "Ops that the backend handles with no kernel, as `Name` or `domain:Name`.",
        ),
        "domain": attr.string(doc = "The domain of the ops for which `srcs` give none."),
        "format": attr.string(doc = "The format of `srcs`, if their extensions do not tell."),
        "macros": attr.string_list(
            doc = "Registration macros with their arguments named, such as " +
                  "`MY_KERNEL(op, _, start, end)`, or the presets `caffe2`, `tensorflow` and `tflite`.",
        ),
        "open_end": attr.string(
            doc = "What a range with no end covers in a table, a macro or a pattern: " +
                  "`this-schema` or `all-later`.",
            values = ["", "all-later", "this-schema"],
        ),
        "pattern": attr.string(
            doc = "A regex that matches one registration, with a group named `op`, and " +
                  "optionally `domain`, `backend`, `start`, `end` and `types`.",
        ),
        "srcs": attr.label_list(
            doc = "C++ registration files, kernel tables, resolve rules, or files that " +
                  "`macros` or `pattern` describe. One that registers nothing is an error.",
            allow_files = True,
        ),
        "tree": attr.label_list(
            doc = "Files to search, as `opcov` searches a folder: a glob may take in headers, " +
                  "tests and files with no registration. A provider that is left out is named.",
            allow_files = True,
        ),
    },
    provides = [OpFactsInfo],
)
