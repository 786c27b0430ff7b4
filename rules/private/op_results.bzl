"""How the tests ended."""

load(":extract.bzl", "OpFactsInfo", "TOOL_ATTRS", "extract", "facts_providers", "flags")

visibility("//...")

def _is_by_product(file):
    """Tells whether a file is one of those that Bazel leaves beside a test's XML."""
    below = file.short_path.partition("testlogs/")[2]
    is_result = file.extension in ("json", "jsonl", "xml") or file.is_directory
    return below and ("/test.outputs" in below or not is_result)

def _op_results_impl(ctx):
    files = [file for file in ctx.files.srcs if not _is_by_product(file)]
    if not files:
        fail("%s has nothing to read: its `srcs` hold no build events and no XML." % ctx.label)
    inputs = {ctx.attr.backend + "=": depset(files)}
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
                  "of the target that its path names, and the logs there are passed over.",
            allow_empty = False,
            allow_files = True,
            mandatory = True,
        ),
    },
    provides = [OpFactsInfo],
)
