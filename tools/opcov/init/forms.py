"""The forms in which some ops' names recur in a checkout, and which of those register them."""

import collections
import dataclasses
import posixpath
import re
from collections.abc import Iterator, Sequence

from opcov.families.source import code_facts, mentions, sites
from opcov.families.source.sites import Form, Site, Structure
from opcov.families.source.stubs import stub_at
from opcov.init.checkout import File
from opcov.model.errors import InputError
from opcov.plugin.starting import OpList
from opcov.syntax.c.lexing import unmask

# A form with fewer ops than this is not proposed, unless it is like one that is.
_FEWEST = 5
# A registration names its op about once. What names it more often only uses it, unless it says that
# it registers: then there is one for each type or version.
_MOST_REPEATS = 2
_REGISTERS = re.compile(r"(?i)regist|\Adecorator ")
# Such a form is chosen over a slightly larger one, such as a table that is generated from it.
_PREFERENCE = 1.25
_BACKEND = re.compile(r"(?:.*/)?(?:backends?|providers?|devices?|delegates?)/([^/]+)(?=/)")
_SHARED = "common", "generic", "gpu", "shared"
_WORD = re.compile(r"\w+")


@dataclasses.dataclass
class Recurrence:
    """The ops that stand in one form, in one backend's folder.

    Attributes:
        option: The name and the value of the option that takes them.
        prefix: What stands before each name.
        folder: The backend's, if the checkout has a folder for each.
        sample: The place and the text of the first line.
    """

    form: Form
    option: tuple[str, str]
    prefix: str
    backend: str
    folder: str
    sample: str
    ops: set[str] = dataclasses.field(default_factory=set)
    files: set[str] = dataclasses.field(default_factory=set)
    count: int = 0

    @property
    def registers(self) -> bool:
        """Whether the form says so of itself."""
        return bool(_REGISTERS.search(str(self.form)))


def recurrences(files: Sequence[File], ops: OpList) -> list[Recurrence]:
    """Returns those that may be registrations, the likeliest first."""
    found: dict[object, Recurrence] = {}
    words = {_WORD.findall(each)[-1].encode() for each in ops.names}
    for file in _cued(files, ops):
        if words.isdisjoint(file.words):
            continue
        folder = _BACKEND.match(file.name)
        for structure, site in _sites(file, ops):
            prefix = site.name.removesuffix(ops.names[site.name])
            option = mentions.description(structure, site, prefix)
            # Matches in different folders are about different things, whatever their subjects.
            is_match = site.form.kind == sites.ARMS
            key = option, posixpath.dirname(file.name) if is_match else folder and folder[0]
            if not (own := found.get(key)):
                line = structure.code.line(site.start)
                text = file.source.data().splitlines()[line - 1].decode(errors="replace")
                backend, place = (folder[1], folder[0]) if folder else ("", "")
                sample = f"{file.name}:{line}: {text.strip()[:70]}"
                own = found[key] = Recurrence(site.form, option, prefix, backend, place, sample)
            own.ops.add(ops.names[site.name])
            own.files.add(file.name)
            own.count += 1
    kept = (e for e in found.values() if e.registers or e.count <= _MOST_REPEATS * len(e.ops))
    return sorted(kept, key=lambda each: -len(each.ops) * (_PREFERENCE if each.registers else 1))


def named(files: Sequence[File], ops: OpList) -> set[str]:
    """Returns the ops whose names are anywhere in the code that may register them."""
    words = {
        word for file in _cued(files, ops) for word in (*file.words, file.source.path.stem.encode())
    }
    return {op for name, op in ops.names.items() if name.encode() in words}


def _cued(files: Sequence[File], ops: OpList) -> Iterator[File]:
    cue = re.compile(re.escape(ops.cue).encode(), re.IGNORECASE if ops.cue.islower() else 0)
    for file in filter(lambda each: code_facts.is_code(each.source), files):
        if cue.search(file.name.encode()) or cue.search(file.source.data()):
            yield file


def chosen(found: Sequence[Recurrence], files: Sequence[File]) -> dict[str, list[Recurrence]]:
    """Returns, by backend, the largest form and those that are like it."""
    by_backend = collections.defaultdict(list)
    for each in found:
        by_backend[each.backend].append(each)
    kept = {}
    for backend, (best, *others) in by_backend.items():
        if best.form.kind == sites.CALLS and best.option[0] == "macros":
            # Of two siblings, the one with fewer words stands for both.
            calls = (each for each in (best, *others) if each.form.kind == sites.CALLS)
            stem = min(calls, key=lambda e: (not _joins(best, e), len(e.form.owner)))
            best, others = stem, [each for each in (best, *others) if each is not stem]
        own = [best, *(each for each in others if _joins(each, best))]
        if best.form.kind == sites.DEFINITION:
            own[1:] = [each for each in own[1:] if _defines(files, each.form, best.form)]
        # It builds on a shared folder that has, in the same form, only what it lacks.
        own += [
            each
            for each in found
            if backend and each.backend in _SHARED and each.option == best.option
            if each.ops.isdisjoint(ops_of(own))
        ]
        if len(ops_of(own)) >= _FEWEST:
            kept[backend] = own
    borrowed = {each.backend for name, own in kept.items() for each in own if each.backend != name}
    borrowed |= kept.keys() & {"common", "shared"}
    in_folders = {name: own for name, own in kept.items() if name and name not in borrowed}
    if len(in_folders) > 1 and size_of(in_folders) > len(ops_of(kept.get("", []))):
        return in_folders
    return dict([max(kept.items(), key=lambda each: len(ops_of(each[1])))]) if kept else {}


def ops_of(found: Sequence[Recurrence]) -> set[str]:
    """Returns the ops that any of some forms has."""
    return set[str]().union(*(each.ops for each in found))


def size_of(by_backend: dict[str, list[Recurrence]]) -> int:
    """Returns how many cells some forms would fill."""
    return sum(len(ops_of(own)) for own in by_backend.values())


def places_of(found: Sequence[Recurrence]) -> list[str]:
    """Returns the folders to search, in which the near misses are likely to be too."""
    if found[0].folder:
        return list(dict.fromkeys(each.folder for each in found))
    files = sorted(set[str]().union(*(each.files for each in found)))
    folder = posixpath.commonpath(map(posixpath.dirname, files))
    return [folder] if folder else files


def _joins(other: Recurrence, best: Recurrence) -> bool:
    """Another match on the op may do anything, so it is left to show as near misses."""
    is_match = other.form.kind in (sites.ARMS, sites.COMPARED, sites.KEYS)
    return (
        other.option[0] == best.option[0] != "pattern"
        and not (is_match or sites.LATER in (other.form.kind, best.form.kind))
        and mentions.akin(other.form, best.form)
    )


def _defines(files: Sequence[File], macro: Form, method: Form) -> bool:
    body = rf"#\s*define\s+{macro.owner}\((?:\\\r?\n|.)*?::{method.owner}\b".encode()
    named = (each for each in files if macro.owner.encode() in each.source.data())
    return any(re.search(body, each.source.data()) for each in named)


def _sites(file: File, ops: OpList) -> Iterator[tuple[Structure, Site]]:
    try:
        code = code_facts.code_of(file.source)
    except InputError:
        return
    # The body of a `#define` is no use of it.
    structure = Structure(code, re.sub(r"(?m)^[ \t]*#.*", lambda d: " " * len(d[0]), code.text))
    for names in sites.STRING, _WORD:
        for found in names.finditer(structure.text):
            if (unmask(found[0]).strip("\"'") if names is sites.STRING else found[0]) in ops.names:
                for site in structure.sites(*found.span()):
                    if _may_register(structure, site) and not stub_at(structure, site.end):
                        yield structure, site


def _may_register(structure: Structure, site: Site) -> bool:
    kind, owner = site.form
    if kind == sites.ITEMS or not owner or mentions.NEGATIVE.search(owner):
        return False
    if structure.text[site.start] in "\"'":
        return True
    if structure.is_python or structure.is_rust:
        return kind != sites.KEYS and structure.is_name(site)
    return kind != sites.COMPARED
