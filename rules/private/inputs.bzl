"""What the rules for inputs share: their attributes, and the flags that stand for them."""

load(":extract.bzl", "OpFactsInfo", "TOOL_ATTRS", "extract", "flags")
load(":options.bzl", "OPTIONS")

visibility("//...")

PLUGIN_FILE_ATTRS = {
    "plugin_deps": attr.label_list(
        doc = "Modules that the plug-ins import from their own folders, and files that they read.",
        allow_files = True,
    ),
    "plugins": attr.label_list(doc = "Python files that are [plug-ins](plugins.md).", allow_files = [".py"]),
}

PLUGIN_ATTRS = PLUGIN_FILE_ATTRS | {
    "options": attr.string_dict(
        doc = "The options of a plug-in's formats, by name. Give a list with `json.encode`.",
    ),
}

def plugin_flags(ctx):
    """Returns the flags that load a target's plug-ins in an action."""
    return flags("plugin", [file.path for file in ctx.files.plugins])

def plugin_files(ctx):
    """Returns what an action needs to load them."""
    return ctx.files.plugins + ctx.files.plugin_deps

# These reach `opcov` with the files, and not as options.
_WITH_THE_FILES = ("backend", "builtin")

def input_attrs(role, srcs, aspects = []):
    """Returns the attributes of the rule for a role, given the doc of its `srcs`."""
    return TOOL_ATTRS | PLUGIN_ATTRS | OPTIONS[role] | {
        "srcs": attr.label_list(doc = srcs, allow_files = True, aspects = aspects),
        "tree": attr.label_list(
            doc = "Files to search, as `opcov` searches a folder: a glob may take in files of " +
                  "other kinds. One that looks fit and is left out is named.",
            allow_files = True,
            aspects = aspects,
        ),
    }

def option_flags(values):
    """Returns the flags for a dict from the names of options to their values."""
    return [
        "--option=" + flag.removeprefix("--")
        for name, value in values.items()
        for flag in flags(name, value if type(value) in ("dict", "list", "select", "tuple") else [value])
    ]

def read(ctx, role, name, inputs, more = [], flag = None, leave = (), more_inputs = depset()):
    """Reads some of a target's files in one action, with the target's options and plug-ins.

    Args:
      ctx: The rule context.
      role: A key of `OPTIONS`.
      name: As for `extract`.
      inputs: As for `extract`.
      more: More flags.
      flag: As for `extract`.
      leave: Options that are not for these files.
      more_inputs: A depset of more files that the action reads.

    Returns:
      The file of facts.
    """
    names = [each for each in OPTIONS[role] if each not in _WITH_THE_FILES + leave]
    values = {each: getattr(ctx.attr, each) for each in names} | ctx.attr.options
    return extract(ctx, name, inputs, option_flags(values) + plugin_flags(ctx) + more, flag, depset(plugin_files(ctx), transitive = [more_inputs]))

def backend_prefix(ctx):
    """Returns what goes before the path of each file."""
    return ctx.attr.backend + "=" if hasattr(ctx.attr, "backend") else ""

def search_flags(ctx):
    """Returns the flags for a search of `tree`."""
    return ["--search"] + flags("unentered", getattr(ctx.attr, "unentered_packages", []))

def read_tree(ctx, role):
    """Returns the facts of `tree`, if there is one, which one action searches."""
    if not ctx.files.tree:
        return []
    return [read(ctx, role, "tree", {backend_prefix(ctx): depset(ctx.files.tree)}, search_flags(ctx), "--" + role)]

def read_each(ctx, role):
    """Reads `tree` and `srcs`."""
    return read_tree(ctx, role) + read_srcs(ctx, role)

def read_srcs(ctx, role):
    """Reads each of `srcs` in an action of its own, so that an edit reruns only one."""
    flag = "--%s=%s" % (role, backend_prefix(ctx))
    return [
        read(ctx, role, src.short_path.replace("../", "external/"), {flag: depset([src])})
        for src in ctx.files.srcs
    ]

def facts_providers(ctx, files, may_be_empty = False):
    """Returns the providers of a target that yields these files of facts.

    Args:
      ctx: The rule context.
      files: The files.
      may_be_empty: It is no mistake if there are none.

    Returns:
      The providers.
    """
    if not files and not may_be_empty:
        fail("%s has nothing to read. Check its `srcs` or `tree`." % ctx.label)
    facts = depset(files)
    return [DefaultInfo(files = facts), OpFactsInfo(facts = facts)]
