"""The tests in passing and failing suites, listed without building or running one.

This is a query and not an aspect. An aspect would miss the suites' tag filters, and a single
test that is incompatible with the host would make the whole report incompatible.
"""

load(":extract.bzl", "OpFactsInfo", "TOOL_ATTRS", "flags")
load(":gates.bzl", "if_present", "in_runfiles", "opcov_command", "workspace_path")
load(":helpers.bzl", "GATE_TAG", "helper_attrs", "helper_name")
load(":inputs.bzl", "PLUGIN_ATTRS", "backend_prefix", "facts_providers", "option_flags", "read")
load(":options.bzl", "OPTIONS")
load(":python.bzl", "python_binary", "python_test")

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

def _lists(ctx, **by_role):
    return {"--%s=%s=" % (role, ctx.attr.backend): depset(files) for role, files in by_role.items()}

def _op_tests_impl(ctx):
    files, facts = ctx.files, []
    if files.passing or files.failing:
        queries = _lists(ctx, failing = files.failing, passing = files.passing)
        facts.append(read(ctx, "tests", "tests", queries, leave = ("exclude", "format", "keys")))
    saved = dict(failing = files.failing_labels, passing = files.passing_labels, skipped = files.skipped)
    if any(saved.values()) or files.manifests:
        own = option_flags({"tests.format": ctx.attr.format}) + flags("ignore-column", ctx.attr.ignore_columns)
        inputs = _lists(ctx, **saved) | {"--cases=": depset(files.manifests)}
        facts.append(read(ctx, "tests", "saved", inputs, own, leave = ("format",)))
    if files.collected:
        inputs = {backend_prefix(ctx): depset(files.collected)}
        leave = ("exclude", "format", "keys") if any(saved.values()) else ()
        facts.append(read(ctx, "collected", "collected", inputs, flag = "--collected", leave = leave))
    return facts_providers(ctx, facts, may_be_empty = True)

_op_tests = rule(
    implementation = _op_tests_impl,
    attrs = TOOL_ATTRS | PLUGIN_ATTRS | OPTIONS["tests"] | {"ignore_columns": attr.string_list()} | {
        name: attr.label_list(allow_files = True)
        for name in "collected failing failing_labels manifests passing passing_labels skipped".split(" ")
    },
    provides = [OpFactsInfo],
)

def _query(name, template, suites, attrs):
    if not suites:
        return []
    for suite in [str(each) for each in suites]:
        if suite.endswith(("...", ":all", ":*")):
            fail("%s is a pattern, and `passing` and `failing` take suites. Give it in `patterns`, with a file in `saved`." % suite)
    labels = " + ".join(['"%s"' % native.package_relative_label(suite) for suite in suites])

    # Of a label that is no test and no suite, `tests` says nothing unless it is in a suite.
    whole = name.removesuffix(".jsonl")
    native.test_suite(name = whole, tests = suites, tags = ["manual"], visibility = ["//visibility:private"])
    native.genquery(
        name = name,
        expression = 'let checked = tests("%s") in ' % native.package_relative_label(whole) + template.format(suites = "(%s)" % labels) + _WITH_DATA,
        opts = [
            "--output=streamed_jsonproto",
            "--proto:output_rule_attrs=actual,data,generator_name,outs,srcs,tags",
            "--noproto:default_values",
            "--noproto:flatten_selects",
            "--noproto:rule_inputs_and_outputs",
            "--strict_test_suite",
        ],
        scope = [whole],
        **helper_attrs(attrs)
    )
    return [name]

def _saved_list(name, patterns, tag_filters, saved, attrs):
    """No rule can expand a pattern, so a command asks Bazel, and a test asks it again."""
    if bool(patterns) != bool(saved):
        fail("op_tests %r needs both `patterns` and `saved`, the file to keep their tests in." % name)
    if not saved:
        return []
    for pattern in patterns:
        if not pattern.removeprefix("-").startswith(("//", "@")):
            fail("op_tests %r has the pattern %r, which is not whole. Start it with //, as in //e2e/..." % (name, pattern))
    update, present = name + "_update", if_present([saved])
    arguments = ["tests", "--saved=" + workspace_path(saved), "--refresh=bazel run //%s:%s" % (native.package_name(), update)]
    arguments += flags("tests", patterns) + flags("tag-filter", tag_filters)
    opcov_command(python_binary, update, arguments + ["--update"], [], helper_attrs(attrs))
    outside = {"env_inherit": ["HOME", "PATH"], "tags": ["external", "local"] + (attrs.get("tags") or []), "timeout": "moderate"}
    opcov_command(python_test, name + "_fresh_test", arguments + flags("linked", [in_runfiles(each) for each in present]), present, outside)
    return present

def op_tests(
        name,
        passing = [],
        failing = [],
        passing_labels = [],
        failing_labels = [],
        backend = "",
        name_pattern = "",
        manifests = [],
        names = "",
        format = "",
        exclude = [],
        plugins = [],
        plugin_deps = [],
        options = {},
        skipped = [],
        collected = [],
        rest_passes = False,
        keys = [],
        ignore_columns = [],
        patterns = [],
        tag_filters = [],
        saved = None,
        backend_tags = {},
        **kwargs):
    """The tests that are expected to pass, and to fail. None is built or run.

    ```starlark
    op_tests(name = "e2e", passing = ["//e2e:tests"], failing = ["//e2e:tests_failing"])
    ```

    Args:
      name: The target's name.
      passing: Test suites or tests that are expected to pass.
      failing: Test suites or tests that are expected to fail. An empty suite is fine.
      passing_labels: Files that list passing tests: names, pytest ids, JSON, or the saved output
        of `bazel query`, for suites whose dependencies this build should not load.
      failing_labels: The same, for failing tests.
      backend: The backend of the tests whose names and tags give none.
      name_pattern: A regex to search each test's name with. Its named groups, such as `op` and
        `backend`, are the test's keys.
      manifests: CSV files with columns `test` and `case`, which say what records a test runs,
        and optionally `reason`.
      names: With `loose`, a name joins an op whatever its letter case, `_` and `-`.
      format: The format of `passing_labels` and `failing_labels`, if their content does not tell.
      exclude: Globs for files among those, and among `manifests`, to leave out.
      plugins: Python files that add formats for those.
      plugin_deps: Modules that the plug-ins import from their own folders.
      options: The options of a plug-in's formats, by name.
      skipped: Files that list the tests that are not run.
      collected: All of a suite's tests, as lists or as a file for each. Those that no list of
        failing or skipped tests names are expected to pass.
      rest_passes: The same holds for the report's records, if no tests are collected.
      keys: The keys of a JSON file that list the tests, as in `cpu.broken`.
      ignore_columns: Columns of `manifests` that are not read, and do not change what a row says.
      patterns: Target patterns, such as `//e2e/...`, whose tests are expected to pass.
      tag_filters: Tags that those must have or, after a `-`, must lack.
      saved: The file in the workspace that lists those. `NAME_update` rewrites it, and
        `NAME_fresh_test` fails if it is stale.
      backend_tags: A dict from a tag, such as `xla_gpu`, to the backend that it names.
      **kwargs: Common attributes, such as `visibility`. `testonly` is true by default.
    """
    if not (passing or failing or passing_labels or failing_labels or skipped or collected or patterns):
        fail("op_tests %r has no tests. Give it `passing` or `failing` suites, or `patterns`." % name)
    attrs = {"testonly": True} | kwargs
    _op_tests(
        name = name,
        passing = _query(helper_name(name, "passing.jsonl"), _PASSING, passing, attrs),
        failing = _query(helper_name(name, "failing.jsonl"), _FAILING, failing, attrs),
        backend = backend,
        name_pattern = name_pattern,
        manifests = manifests,
        backend_tags = backend_tags,
        passing_labels = passing_labels + _saved_list(name, patterns, tag_filters, saved, attrs),
        failing_labels = failing_labels,
        names = names,
        format = format,
        exclude = exclude,
        plugins = plugins,
        plugin_deps = plugin_deps,
        options = options,
        skipped = skipped,
        collected = collected,
        rest_passes = rest_passes,
        keys = keys,
        ignore_columns = ignore_columns,
        **attrs
    )
