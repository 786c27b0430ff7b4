"""Reads the kernel tables of ONNX Runtime's execution providers."""

import functools
import operator
import re
from collections.abc import Iterator, Sequence
from typing import Any

from opcov.families.onnx import DEFAULT_DOMAIN
from opcov.families.onnxruntime import DOMAINS_LINKER, INCLUDES_LINKER, KNOWN_DOMAINS
from opcov.families.onnxruntime.reading import presets
from opcov.families.onnxruntime.reading.tables import KernelTables, Mention, has_table
from opcov.families.onnxruntime.units import NO_DEFINITION
from opcov.plugin import (
    DOMAIN_CONSTANTS,
    Facts,
    Omission,
    Op,
    Options,
    Origin,
    Registration,
    Source,
    excerpt,
    types,
    versions,
)
from opcov.plugin.c import Code, CodeError, Context, conditions, split_arguments, unmask

# How many versions and types each macro has between the domain and the op.
_MACROS = {
    f"ONNX_OPERATOR_{versioned}{typed}KERNEL_CLASS_NAME": (version_count, type_count)
    for version_count, versioned in enumerate(("", "VERSIONED_"), 1)
    for type_count, typed in enumerate(("", "TYPED_", "TWO_TYPED_", "THREE_TYPED_"))
}

NAME_THE_DOMAIN = "Give its value with --domain-constant NAME=DOMAIN."
NAME_THE_BACKEND = "Name the backend: --kernels BACKEND=PATH, or `backend` in a BUILD file."

_PROVIDER = re.compile(r"\bk(\w+)ExecutionProvider\b")
_STRINGS = re.compile(r'(?:"[^"]*" ?)+')
_CONSTANT = re.compile(r"(?:\w* ?:: ?)*(\w+)")
_class_of, _start_of = operator.itemgetter(0), operator.itemgetter(1)


def read(source: Source, options: Options, code: Code | None = None) -> Facts:
    """Returns a file's table entries, then the classes that it declares but leaves out."""
    file = KernelFile(source, options, code)
    file.add(file.tables.entries, Registration.KERNEL)
    if file.unknown_domains:
        for each in file.facts.registrations:
            if each.op.domain in file.unknown_domains:
                file.facts.deferred.add(linker=DOMAINS_LINKER, data=each.SerializeToString())
    file.add(list(_unlisted(file.tables)), Registration.UNLISTED)
    file.facts.backends_read.extend(file.backends())
    for line, name in file.tables.includes:
        unread = Omission(name=name, origin=source.origin(line), hides_registrations=True)
        unread.problem = "what this #include adds to the table is not known"
        unread.remedy = "Give the included file as a kernels file too."
        file.facts.deferred.add(linker=INCLUDES_LINKER, data=unread.SerializeToString())
    return file.facts


def _unlisted(tables: KernelTables) -> Iterator[Mention]:
    """Yields each class that is declared and is in no table, once."""
    listed = set(map(_class_of, tables.entries))
    others = set(map(_class_of, tables.declarations)) - listed
    if not others:
        return
    seen = set(map(_class_name, listed))
    for mention in tables.declarations:
        if (written := _class_of(mention)) not in others:
            continue
        name = _class_name(written)
        if _split(written)[0] not in _MACROS or name not in seen:
            yield mention
        seen.add(name)


def _split(written: str) -> tuple[str, str]:
    """Returns the macro and the arguments of `MACRO(ARGUMENTS)`."""
    macro, _, rest = written.partition("(")
    return macro, rest.removesuffix(")")


def _class_name(written: str) -> str:
    """Joins the arguments as the macros do, so that `a, b` and `a_b` name the same class."""
    return "".join(_split(written)[1].split()).replace(",", "_")


class KernelFile:
    """Turns a file's mentions into registrations.

    Mentions share their providers, versions, types and ops. Each of those is read once, into a
    serialized part of a registration, since serialized messages join by being put end to end.

    Attributes:
        code: The file.
        tables: Its mentions of kernel classes.
        facts: The registrations so far.
        unknown_domains: The domain constants among them whose values are not known.
    """

    def __init__(self, source: Source, options: Options, code: Code | None = None) -> None:
        self.code = code or Code(source)
        self.tables = KernelTables(presets.preprocessor(self.code, options, _MACROS))
        if not self.tables.entries and not has_table(self.code.text):
            raise source.error(
                0,
                "the file has no table of BuildKernelCreateInfo<...> entries",
                "Give the file that lists the kernels, such as cpu_execution_provider.cc. To have "
                "such files picked out, give a folder, or `tree` in a BUILD file. "
                "Describe another form of registration with --macro or --pattern.",
            )
        self.facts = Facts()
        self.unknown_domains: set[str] = set()
        self._options = options
        self._domains = {**KNOWN_DOMAINS, **options[DOMAIN_CONSTANTS]}
        self._backends: set[str] = set()
        self._providers: dict[tuple[str, str], bytes] = {}

    def add(self, mentions: Sequence[Mention], kind: "Registration.Kind") -> list[Mention]:
        """Adds a registration to `facts` for each mention that gives one, and returns those."""
        if not mentions:
            return []
        common = _part(kind=kind, matching=Registration.BY_SCHEMA, origin=self.code.source.origin())
        common += _part(types_unknown=NO_DEFINITION)
        added, messages, latest = [], [], None
        lines = self.code.lines(list(map(_start_of, mentions)))
        for mention, line in zip(mentions, lines, strict=True):
            written, start, _, setting = mention
            if setting is not latest:
                latest, shared = setting, common + _conditions_part(setting.context)
            before, _, op = written[:-1].rpartition(",")
            try:
                if not ((shape := _shape(before)) and op.strip()):
                    raise _wrong_arguments(*_split(written))
                provider_and_domain, versions_and_types = shape
                if not (provider := self._providers.get(provider_and_domain)):
                    provider = self._provider_part(*provider_and_domain, line)
                    self._providers[provider_and_domain] = provider
                parts = shared, provider, versions_and_types, _op_part(op), _line_part(line)
                messages.append(b"".join(parts))
                added.append(mention)
            except CodeError as error:
                self.tables.refuse(start, setting, error)
        self.facts.MergeFromString(_as_facts(messages))
        return added

    def backends(self) -> list[str]:
        """Returns the backends that the file is about, even if none of its entries is live."""
        if self._options.backend:
            return [self._options.backend]
        found = self._backends or {name.lower() for name in _PROVIDER.findall(self.code.text)}
        if len(found) != 1 and not self._backends:
            raise self.code.source.error(
                0, "no live entry says which backend the table is for", NAME_THE_BACKEND
            )
        return sorted(found)

    def _provider_part(self, provider: str, domain: str, line: int) -> bytes:
        backend = self._options.backend or backend_of(_as_written(provider))
        self._backends.add(backend)
        return _part(backend=backend, op=Op(domain=self._domain(_as_written(domain), line)))

    def _domain(self, written: str, line: int) -> str:
        if _STRINGS.fullmatch(written):
            return "".join(written.split('"')[1::2]) or DEFAULT_DOMAIN
        constant = _CONSTANT.fullmatch(written)
        name = constant[1] if constant and written not in self._domains else written
        if name not in self._domains:
            self._domains[name] = written
            self.unknown_domains.add(written)
            self.code.source.warn(
                line,
                f"the domain constant {excerpt(written)} is not known, and is kept as written",
                NAME_THE_DOMAIN,
            )
        return self._domains[name] or DEFAULT_DOMAIN


@functools.lru_cache(maxsize=2**12)
def _shape(before_op: str) -> tuple[tuple[str, str], bytes] | None:
    """Reads the provider and the domain, and the versions and types, unless they do not fit."""
    macro, _, written = before_op.partition("(")
    if macro not in _MACROS:
        return None
    version_count, type_count = _MACROS[macro]
    arguments, first_type = split_arguments(written), 2 + version_count
    if len(arguments) != first_type + type_count or not all(arguments):
        return None
    part = _versions_part(*arguments[2:first_type]) + _types_part(*arguments[first_type:])
    return (arguments[0], arguments[1]), part


def _wrong_arguments(macro: str, arguments: str) -> CodeError:
    if macro not in _MACROS:
        return CodeError(
            f"{excerpt(macro)} is not a known kernel class macro",
            "Use ONNX_OPERATOR_[VERSIONED_][[TWO_|THREE_]TYPED_]KERNEL_CLASS_NAME. Headers are "
            "not read: copy a wrapper's #define into this file, "
            "or give it with --define 'NAME(PARAMETERS)=BODY'.",
        )
    version_count, type_count = _MACROS[macro]
    ends = ["start", "end"] if version_count == 2 else ["start"]
    wanted = ["provider", "domain", *ends, *["type"] * type_count, "op"]
    given = split_arguments(arguments)
    return CodeError(
        f"{macro} takes {len(wanted)} arguments, but is given {sum(map(bool, given))}"
        + ("" if all(given) else " and an empty one"),
        f"Write ({', '.join(wanted)}).",
    )


@functools.cache
def _versions_part(*ends: str) -> bytes:
    try:
        return _part(versions=versions.parse_range(*map(_as_written, ends)))
    except ValueError as error:
        raise CodeError(
            str(error),
            "Write whole numbers, the first no larger than the last. "
            "Give the value of a header's macro with --define NAME=VALUE.",
        ) from error


@functools.cache
def _types_part(*names: str) -> bytes:
    return _part(types=[types.combination(*map(_as_written, names))] if names else [])


@functools.cache
def _op_part(argument: str) -> bytes:
    name = argument.strip()
    if not f"_{name}".isidentifier() or not name:
        raise CodeError(
            f"{excerpt(unmask(name))} is not the name of an op",
            "Give the op's name, without quotes, as the last argument.",
        )
    return _part(op=Op(name=name))


@functools.lru_cache(maxsize=2**8)
def _conditions_part(context: Context) -> bytes:
    return _part(conditions=conditions(context))


@functools.lru_cache(maxsize=2**14)
def _line_part(line: int) -> bytes:
    return _part(origin=Origin(line=line))


def _part(**fields: Any) -> bytes:
    return Registration(**fields).SerializeToString()


def _as_facts(registrations: Sequence[bytes]) -> bytes:
    """Joins serialized registrations into serialized facts, which protobuf parses in one call."""
    return b"".join([_field_header(len(each)) + each for each in registrations])


@functools.cache
def _field_header(length: int) -> bytes:
    """Returns what precedes a registration in serialized facts: a tag, and a length as a varint."""
    header = [Facts.REGISTRATIONS_FIELD_NUMBER << 3 | 2]
    while length >= 0x80:
        header.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes([*header, length])


def _as_written(argument: str) -> str:
    return unmask(" ".join(argument.split()))


def backend_of(provider: str) -> str:
    """Returns `cuda` for `kCudaExecutionProvider`.

    Raises:
        CodeError: It has another form.
    """
    named = _PROVIDER.search(provider)
    if not named:
        raise CodeError(
            f"the provider {excerpt(provider)} is not of the form k<Backend>ExecutionProvider",
            NAME_THE_BACKEND,
        )
    return named[1].lower()
