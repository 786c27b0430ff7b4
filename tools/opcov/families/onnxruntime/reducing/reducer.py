"""Rewrites a build's registration files, so that they keep only what its config needs."""

import collections
from collections.abc import Iterable

from opcov.families.onnx import DEFAULT_DOMAIN
from opcov.families.onnxruntime import (
    ALL_ENTRIES,
    EXTENDED_MINIMAL,
    IGNORE_TYPES,
    KNOWN_DOMAINS,
    TYPE_CONTROL,
)
from opcov.families.onnxruntime.reducing import added_ops, build_config, rewriter, type_control
from opcov.families.onnxruntime.reducing.pieces import Kernel, ParsedFile
from opcov.families.onnxruntime.reducing.selection import Selection
from opcov.plugin import DOMAIN_CONSTANTS, Declaration, OpKey, Options, Reduction


def reduce(asked: Reduction) -> list[bytes]:
    """Returns the new registration files, and then the new type control overrides."""
    config = build_config.read(asked.config, types=not asked.options[IGNORE_TYPES])
    reduced = _reduced_tables(asked, config) if asked.kernels else []
    if overrides := asked.files.get(TYPE_CONTROL):
        reduced.append(type_control.overrides(overrides, config))
    return reduced


def _reduced_tables(asked: Reduction, config: build_config.BuildConfig) -> list[bytes]:
    files = [ParsedFile(source, asked.options) for source in (*asked.kernels, *asked.other_kernels)]
    domains = {**KNOWN_DOMAINS, **asked.options[DOMAIN_CONSTANTS]}
    added = asked.files.get(EXTENDED_MINIMAL)
    selection = Selection(
        config,
        (kernel for each in files for site in each.sites for kernel in site.kernels),
        _schema_starts(asked.declarations),
        {domain for each in files for domain in each.unknown_domains},
        added_ops.read(added, domains) if added else (),
    )
    for need, problem in selection.unmet:
        asked.config.warn(
            need.line, problem, "Add a kernel, or give the file that has one with --other-kernels."
        )
    return [_reduced(each, selection.needed, asked.options) for each in files[: len(asked.kernels)]]


def _reduced(file: ParsedFile, needed: set[Kernel], options: Options) -> bytes:
    kept = needed if options[ALL_ENTRIES] else needed.union(added_ops.spared(file, needed))
    return rewriter.comment_out(file, lambda kernel: kernel not in kept)


def _schema_starts(declarations: Iterable[Declaration]) -> dict[OpKey, list[int]]:
    """A name with no domain is ONNX's own op, unless only other domains declare that name."""
    starts: dict[OpKey, set[int]] = collections.defaultdict(set)
    domains: dict[str, set[str]] = collections.defaultdict(set)
    for each in sorted(declarations, key=lambda each: not each.op.domain):
        name = each.op.name
        if each.op.domain:
            domains[name].add(each.op.domain)
        only = min(domains[name]) if len(domains[name]) == 1 else DEFAULT_DOMAIN
        starts[OpKey(each.op.domain or only, name)].update(s.since for s in each.schemas)
    return {op: sorted(own) for op, own in starts.items()}
