"""How the tests ended."""

load(":extract.bzl", "OpFactsInfo")
load(":inputs.bzl", "backend_prefix", "facts_providers", "input_attrs", "read", "read_tree")

visibility("//...")

def _is_by_product(file):
    """Tells whether a file is one of those that Bazel leaves beside a test's XML."""
    below = file.short_path.partition("testlogs/")[2]
    is_result = file.extension in ("json", "jsonl", "xml") or file.is_directory or file.basename == "probes.csv"
    return below and ("/test.outputs" in below or not is_result)

def _op_results_impl(ctx):
    files = [file for file in ctx.files.srcs if not _is_by_product(file)]
    facts = read_tree(ctx, "results")
    if files:
        facts.append(read(ctx, "results", "results", {backend_prefix(ctx): depset(files)}, flag = "--results"))
    return facts_providers(ctx, facts)

op_results = rule(
    implementation = _op_results_impl,
    doc = """Saved test results, which replace what the suites expect.

Give each machine's results a target of their own.

```starlark
op_results(name = "gpu_run", srcs = glob(["results/gpu/**"]), backend = "cuda")
```
""",
    attrs = input_attrs(
        "results",
        "Build events, JUnit XML, googletest's or lit's JSON, and tables of outcomes. XML below a folder `testlogs` is of the " +
        "target that its path names, and the logs there are passed over.",
    ),
    provides = [OpFactsInfo],
)
