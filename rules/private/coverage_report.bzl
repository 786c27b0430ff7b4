"""The merge, and a genrule for each format."""

load(":extract.bzl", "OpFactsInfo", "TOOL_ATTRS", "flags", "run_opcov")
load(":helpers.bzl", "helper_attrs", "helper_name")

visibility("//...")

_OPCOV = Label("//tools/opcov")

# The suffix of each format's target. The format's name is also its file's extension.
_FORMATS = {"csv": "_csv", "json": "_json", "md": ""}

def _merge_impl(ctx):
    report = ctx.actions.declare_file(ctx.label.name + ".pb")
    run_opcov(
        ctx,
        command = "report",
        options = ["--format=pb"] + ctx.attr.settings,
        inputs = {"--facts=": depset(transitive = [dep[OpFactsInfo].facts for dep in ctx.attr.deps])},
        output = report,
        mnemonic = "OpcovMerge",
        progress_message = "Merging facts for %{label}",
    )
    return [DefaultInfo(files = depset([report]))]

_merge = rule(
    implementation = _merge_impl,
    attrs = TOOL_ATTRS | {
        "deps": attr.label_list(allow_empty = False, providers = [OpFactsInfo]),
        "settings": attr.string_list(),
    },
)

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
        **kwargs):
    """Joins facts into a report.

    | Target | Output |
    |---|---|
    | `NAME`, a genrule | `NAME.md` |
    | `NAME_json` | `NAME.json` |
    | `NAME_csv` | `NAME.csv` |

    ```starlark
    coverage_report(name = "coverage", deps = [":ops", ":cuda", ":cases", ":e2e"])
    ```

    Args:
      name: The name of the Markdown target, and the stem of the others.
      deps: `op_declarations`, `kernel_registrations`, `op_records`, `op_tests` and `op_waivers`
        targets.
      title: The page's heading, as markup.
      introduction: Markup to follow the heading.
      backends: The first columns, in order: a list of names, or a dict from name to title.
      opset: The opset to report on: a number for the default domain, or a dict from domain to
        number. By default, cells show every version.
      op_links: A dict from domain to the URL of an op's specification, with `{op}` to fill in.
        The domain `*` stands for all others. ONNX's domains are linked by default.
      source_url: The URL of the workspace's root, such as `https://github.com/you/repo/blob/main`,
        which turns files and lines into links.
      layout: Which Markdown page to write: `matrix` (the default), `versions`, `records`,
        `suites`, `kernels` or `api`.
      **kwargs: Common attributes, such as `visibility`. `testonly` is true by default, since
        whatever lists tests must be.
    """
    attrs = {"testonly": True} | kwargs
    report = helper_name(name, "report")
    _merge(
        name = report,
        deps = deps,
        settings = (
            flags("command", ["bazel build //%s:%s" % (native.package_name(), name)]) +
            flags("title", [title]) +
            flags("introduction", [introduction]) +
            flags("backend", backends) +
            flags("opset", opset if type(opset) == "dict" else [opset]) +
            flags("op-link", op_links) +
            flags("source-url", [source_url]) +
            flags("layout", [layout])
        ),
        **helper_attrs(attrs)
    )
    for extension, suffix in _FORMATS.items():
        native.genrule(
            name = name + suffix,
            srcs = [report],
            outs = ["%s.%s" % (name, extension)],
            cmd = '$(execpath %s) render "$<" --format=%s --output="$@"' % (_OPCOV, extension),
            message = "Rendering %s.%s" % (name, extension),
            tools = [_OPCOV],
            **(attrs | {"tags": (attrs.get("tags") or []) + ["block-network"]})
        )
