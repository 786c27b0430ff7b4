"""The history of some releases' reports."""

load(":extract.bzl", "TOOL_ATTRS", "flags", "run_opcov")

visibility("//...")

# The suffix of each format's target. The format's name is also its file's extension.
_FORMATS = {"csv": "_csv", "html": "_html", "json": "_json", "md": "", "svg": "_svg"}

def _history_file_impl(ctx):
    reports = ctx.files.reports
    if len(reports) != len(ctx.attr.reports):
        fail("each of `reports` must be one file.")
    run_opcov(
        ctx,
        command = "history",
        options = ctx.attr.options + [
            "%s=%s" % (name, reports[int(number)].path)
            for name, number in ctx.attr.releases.items()
        ],
        inputs = {},
        more_inputs = reports,
        output = ctx.outputs.out,
        mnemonic = "OpcovHistory",
        progress_message = "Comparing the reports of %{label}",
    )

_history_file = rule(
    implementation = _history_file_impl,
    doc = "A history in one format.",
    attrs = TOOL_ATTRS | {
        "options": attr.string_list(),
        "out": attr.output(),
        "releases": attr.string_dict(doc = "Each release's place in `reports`, which can list a label only once."),
        "reports": attr.label_list(allow_files = [".json", ".pb"]),
    },
)

def coverage_history(name, reports, title = "", backends = [], between = [], **kwargs):
    """Gives each backend's trend over some releases, and what arrived or was lost in each.

    | Target | What it writes |
    |---|---|
    | `NAME` | `NAME.md`: the trend as a table, and release notes |
    | `NAME_html` | `NAME.html`: charts, the notes and each op's history, with filters |
    | `NAME_svg` | `NAME.svg`: a chart for each backend |
    | `NAME_csv`, `NAME_json` | `NAME.csv` and `NAME.json`: each arrival and loss |

    ```starlark
    coverage_history(
        name = "history",
        # do not sort
        reports = {
            "1.9": "reports/1.9.json",
            "1.10": "reports/1.10.json",
            "main": ":coverage_json",
        },
    )
    ```

    Args:
      name: The name of the Markdown target, and the stem of the others.
      reports: A dict from a release's name to its report, the oldest first. A report is a saved
        report or baseline, or the `NAME_json` target of a `coverage_report`.
      title: The heading, as plain text.
      backends: The backends to follow, in order. By default, all.
      between: The names of two releases, to compare just those.
      **kwargs: Common attributes, such as `visibility`. `testonly` is true by default, as it is for
        `coverage_report`.
    """
    if type(reports) != "dict" or not reports:
        fail("`reports` must be a dict from each release's name to its report, the oldest first.")
    numbers, releases = {}, {}
    for release, report in reports.items():
        if not release or release.startswith("-") or "=" in release:
            fail("%r cannot name a release. Give a name that has no = and does not start with -." % release)
        releases[release] = str(numbers.setdefault(native.package_relative_label(report), len(numbers)))
    if between and (len(between) != 2 or [each for each in between if each not in reports]):
        fail("`between` must name two of these releases: %s." % ", ".join(reports.keys()))

    options = (
        flags("command", ["bazel build //%s:%s" % (native.package_name(), name)]) +
        flags("title", [title]) +
        flags("backend", backends) +
        (["--between"] + list(between) if between else [])
    )
    for extension, suffix in _FORMATS.items():
        _history_file(
            name = name + suffix,
            out = "%s.%s" % (name, extension),
            options = options,
            releases = releases,
            reports = numbers.keys(),
            **({"testonly": True} | kwargs)
        )
