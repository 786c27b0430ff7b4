"""How the tests ended."""

load(":extract.bzl", "OpFactsInfo", "TOOL_ATTRS", "extract", "facts_providers", "flags")

visibility("//...")

def _op_results_impl(ctx):
    inputs = {ctx.attr.backend + "=": depset(ctx.files.srcs)}
    options = flags("name-pattern", [ctx.attr.name_pattern])
    return facts_providers([extract(ctx, "results", inputs, options, "--results")])

op_results = rule(
    implementation = _op_results_impl,
    doc = """Saved test results, which replace what the suites expect.

Give each machine's results a target of their own.

```starlark
op_results(name = "gpu_run", srcs = glob(["results/gpu/**"]), backend = "cuda")
```
""",
    attrs = TOOL_ATTRS | {
        "backend": attr.string(doc = "The backend of the tests whose names and tags give none."),
        "name_pattern": attr.string(
            doc = "A regex to search each XML case's name with, with groups such as `op`, " +
                  "`backend` or `case`.",
        ),
        "srcs": attr.label_list(
            doc = "Bazel's JSON build events, and JUnit XML. XML below a folder `testlogs` is " +
                  "of the target that its path names.",
            allow_empty = False,
            allow_files = True,
            mandatory = True,
        ),
    },
    provides = [OpFactsInfo],
)
