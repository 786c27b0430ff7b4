"""The tests in passing and failing suites, listed without building or running one.

This is a query and not an aspect. An aspect would miss the suites' tag filters, and a single
test that is incompatible with the host would make the whole report incompatible.
"""

load(":extract.bzl", "OpFactsInfo", "TOOL_ATTRS", "extract", "facts_providers", "flags")
load(":helpers.bzl", "GATE_TAG", "helper_attrs", "helper_name")

visibility("//...")

_PASSING = "let found = tests({suites}) in "

# To Bazel, a suite with no tests and no tag filter means every test in its package. As a failing
# suite it means none, so what only such a suite brings in is taken out again.
# `deps` would run on through the tests, so nested suites are followed one step at a time.
_FAILING = "let members = {suites} in " + "let members = $members + labels(tests, $members) in " * 10 + """
let groups = kind(test_suite, $members) in
let empty = attr(tests, "^\\[\\]$", attr(tags, "^\\[(manual)?\\]$", $groups)) in
let named = $members + tests(attr(tests, "^\\[\\]$", $groups - $empty)) in
let found = tests({suites}) - (tests($empty) - $named) in
"""

# The tests, less a report's own gates, and the rules that lead from their `data` to files.
_WITH_DATA = """
let ours = $found - attr(tags, "%s", $found) in
$ours + kind("^(filegroup|alias|genrule) rule$", deps(labels(data, $ours)))
""" % GATE_TAG

def _op_tests_impl(ctx):
    backend = ctx.attr.backend
    inputs = {
        "--cases=": depset(ctx.files.manifests),
        "--failing=%s=" % backend: depset(ctx.files.failing),
        "--passing=%s=" % backend: depset(ctx.files.passing),
    }
    options = flags("name-pattern", [ctx.attr.name_pattern])
    return facts_providers([extract(ctx, "tests", inputs, options)])

_op_tests = rule(
    implementation = _op_tests_impl,
    attrs = TOOL_ATTRS | {
        "backend": attr.string(),
        "failing": attr.label_list(allow_files = True),
        "manifests": attr.label_list(allow_files = True),
        "name_pattern": attr.string(),
        "passing": attr.label_list(allow_files = True),
    },
    provides = [OpFactsInfo],
)

def _query(name, template, suites, attrs):
    if not suites:
        return []
    labels = " + ".join(['"%s"' % native.package_relative_label(suite) for suite in suites])

    # Of a label that is no test and no suite, `tests` says nothing unless it is in a suite.
    whole = name.removesuffix(".jsonl")
    native.test_suite(name = whole, tests = suites, tags = ["manual"], visibility = ["//visibility:private"])
    native.genquery(
        name = name,
        expression = 'let checked = tests("%s") in ' % native.package_relative_label(whole) + template.format(suites = "(%s)" % labels) + _WITH_DATA,
        opts = [
            "--output=streamed_jsonproto",
            "--proto:output_rule_attrs=actual,data,outs,srcs,tags",
            "--noproto:default_values",
            "--noproto:flatten_selects",
            "--noproto:rule_inputs_and_outputs",
            "--strict_test_suite",
        ],
        scope = [whole],
        **helper_attrs(attrs)
    )
    return [name]

def op_tests(
        name,
        passing = [],
        failing = [],
        passing_labels = [],
        failing_labels = [],
        backend = "",
        name_pattern = "",
        manifests = [],
        **kwargs):
    """The tests that are expected to pass, and to fail. None is built or run.

    ```starlark
    op_tests(name = "e2e", passing = ["//e2e:tests"], failing = ["//e2e:tests_failing"])
    ```

    Args:
      name: The target's name.
      passing: Test suites or tests that are expected to pass. They must be visible to this package.
      failing: Test suites or tests that are expected to fail. An empty suite is fine.
      passing_labels: Saved output of `bazel query`, for passing suites whose dependencies this
        build should not load.
      failing_labels: The same, for failing suites.
      backend: The backend of the tests whose names and tags give none.
      name_pattern: A regex to search each test's name with. Its named groups, such as `op` and
        `backend`, are the test's keys.
      manifests: CSV files with columns `test` and `case`, which say what records a test runs.
      **kwargs: Common attributes, such as `visibility`. `testonly` is true by default.
    """
    if not (passing or failing or passing_labels or failing_labels):
        fail("op_tests %r has no tests. Give it `passing` or `failing` suites." % name)
    attrs = {"testonly": True} | kwargs
    _op_tests(
        name = name,
        passing = passing_labels + _query(helper_name(name, "passing.jsonl"), _PASSING, passing, attrs),
        failing = failing_labels + _query(helper_name(name, "failing.jsonl"), _FAILING, failing, attrs),
        backend = backend,
        name_pattern = name_pattern,
        manifests = manifests,
        **attrs
    )
