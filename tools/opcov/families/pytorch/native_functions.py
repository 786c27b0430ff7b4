"""Reads `native_functions.yaml`, as the ops that exist or as each dispatch key's kernels."""

import difflib
import fnmatch
from collections.abc import Collection, Mapping

from opcov.families.pytorch import (
    AUTOGEN,
    DISPATCH_KEYS,
    FOLD_OVERLOADS,
    OP_TAGS,
    dispatch,
    entries,
)
from opcov.families.pytorch.deferred import AtenOp, NativeFunctions, defer
from opcov.families.pytorch.signatures import name_in
from opcov.families.pytorch.yaml_text import YamlEntry
from opcov.plugin import Facts, Op, Options, Source, choose_among, excerpt

# Other devices register most of their kernels in a repository of their own, or from Python.
_IN_TREE = ("CPU", "CUDA", "MPS", "")

_KEYS = (
    "func dispatch structured structured_delegate structured_inherits ufunc_inner_loop autogen "
    "tags variants python_module device_check device_guard precomputed category_override "
    "cpp_no_default_args manual_cpp_binding manual_kernel_registration "
    "use_const_ref_for_mutable_tensors"
).split()
_MOST_WARNINGS = 10
MAX_GENERATED = 16
MAX_DISPATCH_KEYS = 256
# These say which kernels an op has, or which rows there are.
_DECIDING_KEYS = "autogen dispatch structured structured_delegate tags ufunc_inner_loop".split()

# The keys that each op has a kernel for, with their lines.
_Stated = Mapping[str, Mapping[str, int]]


def read(source: Source, options: Options) -> Facts:
    """Returns the facts of the role that the file is given in."""
    if entries.is_kernel_list(source):
        raise source.error(
            0,
            "this is a list of ExecuTorch's kernels, and not of the ops that exist",
            "Give it as kernels, and PyTorch's native_functions.yaml as the declarations.",
        )
    facts, listed = Facts(), entries.by_op(source, "func")
    if not listed:
        return facts
    _warn_of_unknown_keys(source, listed)
    stated = {name: dispatch.stated(entry) for name, entry in listed.items()}
    ops = [AtenOp(name, entry.line, entry.text("func")) for name, entry in listed.items()]
    for name, entry in listed.items():
        for generated in _generated(entry, stated[name]):
            if generated not in stated:
                line = entry.line_of("autogen")
                stated[generated] = {dispatch.EXPLICIT: line}
                ops.append(AtenOp(generated, line, entry.text("func"), generated=True))
    pending: list[str] = []
    if options.role == "kernels":
        pending = _register(facts, source, options, listed, stated)
    else:
        for op in ops:
            private = op.generated and not options[AUTOGEN]
            facts.declarations.add(
                op=Op(name=op.name), private=private, origin=source.origin(op.line)
            )
    untagged = _untagged(source, options[OP_TAGS], listed, stated)
    fold, autogen = options[FOLD_OVERLOADS], options[AUTOGEN]
    defer(facts, NativeFunctions(source.label, source.name, ops, untagged, fold, autogen, pending))
    return facts


def _warn_of_unknown_keys(source: Source, listed: Mapping[str, YamlEntry]) -> None:
    """An op whose `dispatch` is misspelled would pass for a composite, so that is refused."""
    unknown = {key: e for e in reversed([*listed.values()]) for key in e if key not in _KEYS}
    for key, entry in unknown.items():
        if difflib.get_close_matches(key, _DECIDING_KEYS, cutoff=0.8):
            raise entry.error(key, f"the key {excerpt(key)} is not known", choose_among(key, _KEYS))
    for key, entry in list(unknown.items())[:_MOST_WARNINGS]:
        problem = f"the key {excerpt(key)} is not known, and is passed over"
        source.warn(entry.line_of(key), problem, choose_among(key, _KEYS))


def _generated(entry: YamlEntry, keys: Collection[str]) -> list[str]:
    """PyTorch generates nothing for an op that always decomposes, unless it is of Core ATen."""
    if "autogen" not in entry or (dispatch.IMPLICIT in keys and "core" not in entry.words("tags")):
        return []
    names = [name_in(word, whole=False) for word in entry.words("autogen")]
    if not all(names):
        raise entry.error("autogen", "this is not a list of ops", "Write `autogen: add.out`.")
    if len(names) > MAX_GENERATED:
        problem = f"this names more ops than the limit of {MAX_GENERATED}"
        raise entry.error("autogen", problem, "Give them entries.")
    return names


def _untagged(
    source: Source, wanted: Collection[str], listed: Mapping[str, YamlEntry], names: Collection[str]
) -> list[str]:
    if not wanted:
        return []
    tags = {name: set(entry.words("tags")) for name, entry in listed.items()}
    known = sorted(set().union(*tags.values()))
    for tag in wanted:
        if tag not in known:
            remedy = choose_among(tag, known) if known else "Remove `op_tags`."
            raise source.error(0, f"no op here has the tag {excerpt(tag)}", remedy)
    return [name for name in names if tags.get(name, set()).isdisjoint(wanted)]


def _register(
    facts: Facts, source: Source, options: Options, listed: Mapping[str, YamlEntry], stated: _Stated
) -> list[str]:
    """Adds the registrations, and returns what `NativeFunctions.pending` holds."""
    known = sorted({key for keys in stated.values() for key in keys if "Composite" not in key})
    if len(known) > MAX_DISPATCH_KEYS:
        raise source.error(
            0, f"there are more dispatch keys than the limit of {MAX_DISPATCH_KEYS}", "Use fewer."
        )
    columns = _columns(source, options, known)
    for name in stated if options[AUTOGEN] else listed:
        op, own = Op(name=name), stated[name]
        delegate = _delegate(listed[name], stated) if name in listed else {}
        for key, backend in columns.items():
            if kernel := dispatch.kernel(key, own, delegate):
                line, composite = kernel
                origin = source.origin(line)
                facts.registrations.add(op=op, backend=backend, composite=composite, origin=origin)
    facts.backends_read.extend(columns.values())
    for key, backend in columns.items():
        # A file with no CPU kernels is that device's own, as torch-xpu-ops' is.
        if "CPU" in known and dispatch.layout_and_device(key)[1] not in _IN_TREE:
            name = f"PyTorch's own table, for {key},"
            facts.inputs.add(name=name, role="kernels", backends=[backend], partial=True)
    if options[AUTOGEN]:
        return []
    return [columns[key] for key in columns if dispatch.kernel(key, {dispatch.EXPLICIT: 0}, {})]


def _delegate(entry: YamlEntry, stated: _Stated) -> Mapping[str, int]:
    if not entry.text("structured_delegate"):
        return {}
    if (name := entry.op("structured_delegate")) not in stated:
        remedy = "Correct its name, or give the whole file."
        raise entry.error("structured_delegate", f"the delegate {name} has no entry", remedy)
    return stated[name]


def _columns(source: Source, options: Options, known: list[str]) -> dict[str, str]:
    """Returns the backend of each key to report on."""
    keys = []
    for glob in options[DISPATCH_KEYS] or filter(None, [options.backend]):
        if not (found := [key for key in known if fnmatch.fnmatchcase(key.lower(), glob.lower())]):
            remedy = choose_among(glob, known) if known else "Give a file that has `dispatch`."
            raise source.error(0, f"no op here has a kernel for {excerpt(glob)}", remedy)
        keys += found
    if options.backend:
        if len(set(keys)) > 1:
            problem = f"several dispatch keys cannot be the one backend {excerpt(options.backend)}"
            raise source.error(0, problem, "Give one key, or no backend.")
        return {keys[0]: options.backend}
    devices = [key for key in known if key != "Meta" and not dispatch.layout_and_device(key)[0]]
    if not (keys := keys or devices):
        remedy = "Choose other keys with `dispatch_keys`, or give the file as declarations."
        raise source.error(0, "no op here has a kernel for a device", remedy)
    return {key: key for key in keys}
