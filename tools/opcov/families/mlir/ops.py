"""Reads the ops of an MLIR dialect from one TableGen file."""

import re

from opcov.families.mlir import classes, deferred, tablegen
from opcov.families.mlir.tablegen import Definition
from opcov.plugin import DOMAIN, Facts, Op, Options, Source

_DEFINITION = re.compile(rb"\b(?:class|defm?)\s+\w")
_GIVE_A_LIST = "Declare such ops in a list, beside this file."


def recognizes(source: Source, options: Options) -> bool:
    """Tells the files that define something from those that only include others."""
    return bool(_DEFINITION.search(source.data()))


def read(source: Source, options: Options) -> Facts:
    """Returns a declaration for each `def` of an op, named as far as this file alone tells."""
    definitions, facts = tablegen.TableGenFile(source).definitions, Facts()
    shared = classes.shared(definitions)
    known, records = classes.KnownClasses(str(source.path), shared, {}), []
    for each in definitions:
        op = known.op_of(each) if each.keyword in ("def", "defm") else None
        if each.keyword == "defm" and (op or _names_ops(each)):
            source.skip(each.line, "`defm` is not expanded", _GIVE_A_LIST)
        elif op and each.within:
            source.skip(each.line, f"an op within `{each.within}` is not expanded", _GIVE_A_LIST)
        elif each.keyword == "def" and (op or each.name):
            mnemonic = op.mnemonic if op else ""
            records.append((mnemonic, classes.slimmed(each)))
            if op and mnemonic:
                facts.declarations.add(
                    op=Op(domain=options[DOMAIN] or op.dialect, name=mnemonic),
                    origin=source.origin(each.line),
                )
    module = deferred.TableGenModule(source.label, source.name, options[DOMAIN], shared, records)
    deferred.defer(facts, module)
    return facts


def _names_ops(defm: Definition) -> bool:
    return any(re.search(r"Ops?(?![a-z])", parent.name) for parent in defm.parents)
