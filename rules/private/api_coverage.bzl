"""How much of an API each of its bindings uses."""

load(":coverage_report.bzl", "coverage_report")
load(":extract.bzl", "OpFactsInfo", "TOOL_ATTRS", "extract", "facts_providers", "flags")
load(":helpers.bzl", "helper_attrs", "helper_name")
load(":op_waivers.bzl", "op_waivers")

visibility("//...")

def _api_facts_impl(ctx):
    srcs = [src for src in ctx.files.srcs if src not in ctx.files.exclude] or ctx.files.srcs
    if not srcs:
        fail("%s has no files to read. Check its labels and globs." % ctx.label)
    return facts_providers([extract(ctx, "api", {ctx.attr.flag: depset(srcs)}, ctx.attr.options)])

_api_facts = rule(
    implementation = _api_facts_impl,
    attrs = TOOL_ATTRS | {
        "exclude": attr.label_list(allow_files = True),
        "flag": attr.string(),
        "options": attr.string_list(),
        "srcs": attr.label_list(allow_files = True),
    },
    provides = [OpFactsInfo],
)

def api_coverage(
        name,
        declared,
        struct,
        used,
        calls = [],
        waivers = [],
        defines = [],
        undefines = [],
        title = "",
        introduction = "",
        source_url = "",
        **kwargs):
    """Lists the members of an API struct that each binding does not use, and its coverage.

    It has the targets and outputs of a `coverage_report`.

    ```starlark
    api_coverage(
        name = "coverage",
        declared = "sys/src/lib.rs",
        struct = "OrtApi",
        used = {"rust": glob(["src/**/*.rs"])},
    )
    ```

    Args:
      name: The name of the Markdown target, and the stem of the others.
      declared: The Rust, C or C++ file that defines the struct.
      struct: The struct's name.
      used: The sources of one binding, or a dict from each binding's name to its sources. Among
        other files, `declared` is passed over.
      calls: The macros, accessors or variables that stand for the struct: a list, or a dict from
        a binding's name to its list. By default, those whose type or name says so.
      waivers: CSV files with columns `op` and `reason`, and optionally `backend` for the binding.
      defines: Preprocessor names, as `NAME` or `NAME=VALUE`.
      undefines: Preprocessor names that are known not to be defined.
      title: The page's heading, as markup.
      introduction: Markup to follow the heading.
      source_url: The URL of the workspace's root, which links each member to its declaration.
      **kwargs: Common attributes, as for `coverage_report`.
    """
    bindings = used if type(used) == "dict" else {"": used}
    calls_of = calls if type(calls) == "dict" else {binding: calls for binding in bindings}
    for binding in calls_of:
        if binding not in bindings:
            fail("`calls` of %s names %r, which is not a key of `used`." % (name, binding))
    if not bindings:
        fail("%s has no binding to read. Give it `used`." % name)

    attrs = helper_attrs({"testonly": True} | kwargs)
    options = flags("struct", [struct]) + flags("define", defines) + flags("undefine", undefines)
    deps = [helper_name(name, "members"), helper_name(name, "waivers")]
    _api_facts(name = deps[0], srcs = [declared], flag = "--declared=", options = options, **attrs)
    op_waivers(name = deps[1], srcs = waivers, **attrs)
    for index, (binding, srcs) in enumerate(bindings.items()):
        deps.append(helper_name(name, "binding_%d" % index))
        _api_facts(
            name = deps[-1],
            srcs = srcs,
            exclude = [declared],
            flag = "--used=%s=" % binding,
            options = options + flags("call", calls_of.get(binding, [])),
            **attrs
        )
    coverage_report(
        name = name,
        deps = deps,
        backends = bindings.keys(),
        introduction = introduction,
        layout = "api",
        source_url = source_url,
        title = title or "%s coverage" % struct,
        **kwargs
    )
