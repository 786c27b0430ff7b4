"""Reads what `deps` are built from, by way of a compile_commands.json for each action."""

load(":built_from.bzl", "BuiltFromInfo")
load(":globs.bzl", "matches")
load(":inputs.bzl", "backend_prefix", "read")
load(":machine.bzl", "MachineInfo")

visibility("//...")

# What compilers of schemas write. It holds no kernel, and to build it is to build the compiler.
_FROM_SCHEMAS = (".pb.", ".pb_text", ".proto.h", ".upb", "_generated.h", ".h.inc", ".cpp.inc", ".cc.inc")

# Each action starts Python, which takes as long as to read about this many files.
_FILES_FOR_AN_ACTION = 128

def _is_built(ctx, file):
    if file.is_source:
        return True
    if any([mark in file.basename for mark in _FROM_SCHEMAS]):
        return False
    return not any([matches(glob, file.short_path) for glob in ctx.attr.exclude])

def _shards(parts):
    """The count doubles as a project grows, so that a new library seldom moves the others."""
    files = len([entry for part in parts for entry in part.entries])
    count = max([1] + [n for n in (2, 4, 8, 16, 32) if n * _FILES_FOR_AN_ACTION <= 2 * files])
    shards = {}
    for part in parts:
        shards.setdefault(hash(part.label.package + ":" + part.label.name) % count, []).append(part)
    return sorted(shards.items())

def _read_shard(ctx, name, parts, whole):
    generated = depset(transitive = [part.generated for part in parts]).to_list()
    inputs = [file for file in generated if _is_built(ctx, file)]
    head = {
        "target": ctx.attr._machine[0][MachineInfo].triple,
        "unbuilt": [file.path for file in generated if not _is_built(ctx, file)],
    }
    lines = ctx.actions.args().set_param_file_format("multiline").add(json.encode(head))
    for part in parts:
        is_kept = ctx.attr.alwayslink or part.label in whole or not part.droppable
        lines.add(json.encode({"droppable": "" if is_kept else str(part.label)}))
        for file in part.archives:
            lines.add(json.encode({"arguments": ["ld"], "file": file.path, "prebuilt": True}))
        for file, entry in part.entries:
            if _is_built(ctx, file):
                inputs.append(file)
                lines.add(entry)
    commands = ctx.actions.declare_file("%s.facts/%s.compile_commands.json" % (ctx.label.name, name))
    ctx.actions.write(commands, lines)
    files = depset(inputs, transitive = [part.headers for part in parts])
    return read(ctx, "kernels", name, {backend_prefix(ctx): depset([commands])}, ["--shard"], "--kernels", more_inputs = files)

def read_deps(ctx):
    """Returns the files of facts.

    Args:
      ctx: The context of a `kernel_registrations`.

    Returns:
      The files.
    """
    deps = [dep[BuiltFromInfo] for dep in ctx.attr.deps]
    parts = depset(transitive = [dep.parts for dep in deps]).to_list()
    whole = {label: None for label in depset(transitive = [dep.whole for dep in deps]).to_list()}
    return [_read_shard(ctx, "deps/%d" % number, own, whole) for number, own in _shards(parts)]
