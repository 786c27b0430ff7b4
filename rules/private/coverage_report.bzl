"""The report: one merge, a genrule for each format, and the gates."""

load(":extract.bzl", "flags")
load(":gates.bzl", "freshness_gate", "if_present", "in_runfiles", "minimum_gate", "opcov_command", "ratchet_gate", "workspace_path")
load(":helpers.bzl", "helper_attrs", "helper_name")
load(":op_probes.bzl", "probe_tests")
load(":python.bzl", "python_binary")
load(":report_actions.bzl", "all_facts", "badges", "merged_report")

visibility("//...")

_OPCOV = Label("//tools/opcov")

# The suffix of each format's target. The format's name is also its file's extension.
_FORMATS = {"csv": "_csv", "html": "_html", "json": "_json", "md": "", "svg": "_svg"}

def suite_table(name, title = "", row_key = "", source = "", exclude = []):
    """Says how to show the tests of one suite that have no op, for `suites` of `coverage_report`.

    Args:
      name: The suite: its tests' names up to the first `__`, less `_failing`.
      title: Its heading, as markup.
      row_key: The key whose value names a row. By default, `src`.
      source: The file that its rows link to, from the workspace's root, with `{row}` to fill in.
        By default, each test's one source file.
      exclude: Regexes. A row is left out if its name starts with a match.

    Returns:
      A value for `suites`.
    """
    own = lambda values: ["%s=%s" % (name, value) for value in values if value]
    return struct(flags = (
        flags("suite", {name: title}) +
        flags("row-key", own([row_key])) +
        flags("suite-source", own([source])) +
        flags("exclude-row", own(exclude))
    ))

def coverage_report(
        name,
        deps,
        title = "",
        introduction = "",
        backends = {},
        opset = None,
        op_links = {},
        source_url = "",
        layout = "",
        suites = [],
        marks = {},
        fail_on = [],
        checked_in = [],
        checked_in_regions = [],
        baseline = None,
        minimum_registered = {},
        minimum_passing = {},
        minimum_verified = {},
        known_findings = None,
        plugins = [],
        plugin_deps = [],
        axes = {},
        inherits = {},
        falls_back = {},
        no_functions = [],
        skipped_backends = [],
        source_links = {},
        **kwargs):
    """Joins facts into a report.

    | Target | What it is |
    |---|---|
    | `NAME` | A genrule that writes `NAME.md` |
    | `NAME_html`, `NAME_json`, `NAME_csv`, `NAME_svg` | The same for `NAME.html` and so on |
    | `NAME_badges` | A folder with `BACKEND.svg` for each backend |
    | `NAME_observe` | To run: runs the suites, and writes the report from the results |
    | `NAME_fresh_test`, `NAME_update` | With `checked_in`: checks the copies, and rewrites them |
    | `NAME_ratchet_test`, `NAME_baseline_update` | With `baseline`: the same for that |
    | `NAME_minimum_test` | With a minimum: checks it |
    | `NAME_known_findings_update` | With `known_findings`: rewrites that file |

    ```starlark
    coverage_report(name = "coverage", deps = [":ops", ":cuda", ":cases", ":e2e"])
    ```

    Args:
      name: The name of the Markdown target, and the stem of the others.
      deps: `op_declarations`, `kernel_registrations`, `op_records`, `op_tests`, `op_results`,
        `op_probes`, `op_waivers`, `op_notes` and `op_aliases` targets.
      title: The page's heading, as markup.
      introduction: Markup to follow the heading.
      backends: The first columns, in order: a list of names, or a dict from name to title.
      opset: The opset to report on: a number for the default domain, or a dict from domain to
        number. By default, cells show every version.
      op_links: A dict from domain to the URL of an op's specification, with `{op}` to fill in.
        The domain `*` stands for all others. ONNX's domains are linked by default.
      source_url: The URL of the workspace's root, such as `https://github.com/you/repo/blob/main`,
        which turns files and lines into links.
      source_links: A dict from a folder that is published elsewhere, such as `external/onnx` for
        the repository `@onnx`, to its URL.
      layout: Which Markdown page to write: `matrix` (the default), `marks`, `summary`,
        `versions`, `records`, `suites`, `kernels` or `api`.
      suites: `suite_table` values, in the order of their sections.
      marks: A dict from a state, such as `passing`, to the markup that stands for it. The layout
        `marks` shows nothing else in a cell, and also has a mark for `composite`.
      fail_on: The kinds of finding that fail the build, such as `overlap`, or `["all"]`. Add
        `leftover` to fail if anything was read and counts in no cell: `all` does not include it.
      checked_in: Files in the workspace to keep as copies, each in the format of its extension.
        They need names other than the outputs', such as `operators.md`.
      checked_in_regions: Markdown files in which to keep the part between the lines
        `<!-- opcov:begin [LAYOUT] -->` and `<!-- opcov:end -->`.
      baseline: A JSON file in the workspace that no cell may fall below.
      minimum_registered: A dict from backend to the least percentage of ops that are registered.
      minimum_passing: A dict from backend to the least percentage of ops that pass.
      minimum_verified: A dict from backend to the least percentage of combinations of op, version
        and types that are verified.
      known_findings: A CSV file in the workspace, of the findings that `fail_on` lets pass.
      axes: A dict from an axis to its one value to report on, such as `{"layout": "tile"}`. A case
        with another value on that axis is left out.
      inherits: A dict from a backend, or `*` for all, to the backend or backends whose kernels it
        shares. Such a lender has a column only if it has tests, or is in `backends`.
      falls_back: The same for the backends that run, in turn, what it lacks.
      no_functions: The backends that cannot run a function op for which they have no kernel.
      skipped_backends: Those whose tests were not run, which the gates then do not hold against them.
      plugins: [Plug-ins](plugins.md#a-whole-runtime) whose linkers, conventions or devices the
        report needs.
      plugin_deps: Modules that the plug-ins import from their own folders.
      **kwargs: Common attributes, such as `visibility`. `testonly` is true by default, since
        whatever lists tests must be.
    """
    outputs = [native.package_relative_label("%s.%s" % (name, extension)) for extension in _FORMATS]
    for file in checked_in + checked_in_regions + [baseline, known_findings]:
        if file and native.package_relative_label(file) in outputs:
            fail("%s is an output of %r. Give the checked-in file another name." % (file, name))

    attrs = {"testonly": True} | kwargs
    label = "//%s:%s" % (native.package_name(), name)
    report = helper_name(name, "report")
    settings = (
        flags("command", ["bazel build " + label]) +
        flags("title", [title]) +
        flags("introduction", [introduction]) +
        flags("backend", backends) +
        flags("opset", opset if type(opset) == "dict" else [opset]) +
        flags("axis", axes) +
        _lender_flags("inherits", inherits) +
        _lender_flags("falls-back", falls_back) +
        flags("no-functions", no_functions) +
        flags("skipped-backend", skipped_backends) +
        flags("op-link", op_links) +
        flags("source-url", [source_url]) +
        flags("source-link", source_links) +
        flags("layout", [layout]) +
        flags("mark", marks) +
        [flag for suite in suites for flag in suite.flags]
    )
    merge = {"deps": deps, "plugin_deps": plugin_deps, "plugins": plugins, "settings": settings}
    merged_report(
        name = report,
        fail_on = fail_on,
        known_findings = if_present([known_findings] if known_findings else []),
        **(merge | helper_attrs(attrs))
    )
    if known_findings:
        _known_findings_update(name, merge, known_findings, attrs)
    for extension, suffix in _FORMATS.items():
        native.genrule(
            name = name + suffix,
            srcs = [report],
            outs = ["%s.%s" % (name, extension)],
            cmd = "$(execpath %s) render $(execpath :%s) --output $(execpath :%s.%s)" % (_OPCOV, report, name, extension),
            message = "Rendering %s.%s" % (name, extension),
            tools = [_OPCOV],
            **(attrs | {"tags": (attrs.get("tags") or []) + ["block-network"]})
        )
    badges(name = name + "_badges", report = report, **attrs)
    _observe(name, label, merge, report, attrs)
    freshness_gate(name, report, checked_in, checked_in_regions, attrs)
    ratchet_gate(name, report, baseline, attrs)
    minimum_gate(name, report, minimum_registered, minimum_passing, minimum_verified, attrs)

def _lender_flags(flag, lenders):
    return flags(flag, {backend: ", ".join(own) if type(own) == "list" else own for backend, own in lenders.items()})

def _known_findings_update(name, merge, file, attrs):
    """It has a report of its own, since the findings that it is to accept fail the other's build."""
    report = helper_name(name, "unchecked_report")
    merged_report(name = report, **(merge | helper_attrs(attrs)))
    arguments = ["lint", "--report=" + in_runfiles(report), "--known-findings=" + workspace_path(file), "--workspace", "--update"]
    manual = {"tags": helper_attrs(attrs)["tags"]}
    opcov_command(python_binary, name + "_known_findings_update", arguments, [report], attrs | manual)

def _observe(name, label, merge, report, attrs):
    facts = helper_name(name, "facts")
    all_facts(name = facts, deps = merge["deps"], **helper_attrs(attrs))
    probes = helper_name(name, "probe_tests")
    probe_tests(name = probes, deps = merge["deps"], **helper_attrs(attrs))
    arguments = [
        "observe",
        "--probe-tests=" + in_runfiles(probes),
        "--facts=" + in_runfiles(facts),
        "--settings-of=" + in_runfiles(report),
        "--command=bazel run %s_observe" % label,
        "--target=" + label,
    ] + flags("plugin", [in_runfiles(each) for each in merge["plugins"]])
    manual = {"tags": helper_attrs(attrs)["tags"]}
    opcov_command(python_binary, name + "_observe", arguments, [facts, probes, report] + merge["plugins"] + merge["plugin_deps"], attrs | manual)
