"""How much of an API each of its bindings uses."""

load(":coverage_report.bzl", "coverage_report")
load(":extract.bzl", "OpFactsInfo", "TOOL_ATTRS", "extract", "flags")
load(":helpers.bzl", "helper_attrs", "helper_name")
load(":inputs.bzl", "PLUGIN_ATTRS", "facts_providers", "option_flags")
load(":op_aliases.bzl", "op_aliases")
load(":op_waivers.bzl", "op_waivers")

visibility("//...")

def _api_facts_impl(ctx):
    srcs = [src for src in ctx.files.srcs if src not in ctx.files.declared] or ctx.files.srcs
    if not srcs:
        fail("%s has no files to read. Check its labels and globs." % ctx.label)
    options = ctx.attr.flags + option_flags(ctx.attr.options) + flags("plugin", [file.path for file in ctx.files.plugins])
    tools = ctx.files.plugins + ctx.files.plugin_deps
    return facts_providers(ctx, [extract(ctx, "api", {ctx.attr.flag: depset(srcs)}, options, more_inputs = tools)])

_api_facts = rule(
    implementation = _api_facts_impl,
    attrs = TOOL_ATTRS | PLUGIN_ATTRS | {
        "declared": attr.label_list(allow_files = True),
        "flag": attr.string(),
        "flags": attr.string_list(),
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
        exclude = [],
        exclude_ops = [],
        names = "",
        aliases = [],
        plugins = [],
        plugin_deps = [],
        options = {},
        source_links = {},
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
      source_links: As for `coverage_report`.
      exclude: Globs for files of `used` to leave out.
      exclude_ops: Globs for members that are no part of the API.
      names: With `loose`, a name joins a member whatever its letter case, `_` and `-`.
      aliases: CSV files with columns `name` and `op`, for members that a binding calls otherwise.
      plugins: Python files that add formats for `used`.
      plugin_deps: Modules that the plug-ins import from their own folders.
      options: The options of a plug-in's formats, by name.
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
    label = "//%s:%s" % (native.package_name(), name)
    common = flags("input-name", [label]) + option_flags({
        "defines": defines,
        "exclude_ops": exclude_ops,
        "struct": struct,
        "undefines": undefines,
    })
    deps = [helper_name(name, role) for role in ("members", "waivers", "aliases")]
    _api_facts(name = deps[0], srcs = [declared], flag = "--declared=", flags = common, **attrs)
    op_waivers(name = deps[1], srcs = waivers, **attrs)
    op_aliases(name = deps[2], srcs = aliases, **attrs)
    for index, (binding, srcs) in enumerate(bindings.items()):
        deps.append(helper_name(name, "binding_%d" % index))
        _api_facts(
            name = deps[-1],
            srcs = srcs,
            declared = [declared],
            flag = "--used=%s=" % binding,
            flags = common + option_flags({"calls": calls_of.get(binding, []), "exclude": exclude, "names": names}),
            options = options,
            plugin_deps = plugin_deps,
            plugins = plugins,
            **attrs
        )
    coverage_report(
        name = name,
        deps = deps,
        backends = bindings.keys(),
        introduction = introduction,
        layout = "api",
        source_links = source_links,
        source_url = source_url,
        title = title or "%s coverage" % struct,
        **kwargs
    )
