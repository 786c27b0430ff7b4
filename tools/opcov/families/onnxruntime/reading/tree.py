"""Which files of an ONNX Runtime source tree to read, and with which readers."""

import re
from collections.abc import Sequence

from opcov.families.onnxruntime.reading import kernels, presets, tables
from opcov.families.onnxruntime.units import Unit, is_header
from opcov.plugin import DOMAIN_CONSTANTS, Facts, InputError, Option, Options, Source
from opcov.plugin.c import Code

_PROVIDER_FILE = "_execution_provider.cc"
_TEST_NAME = re.compile(r"(?:^|_)test(?:s|ing)?(?:_|$)")
_TEST_FOLDER = re.compile(r"(?:^|/)(?:onnxruntime|orttraining|winml)/test/")
_DIRECTIVE = re.compile(r"^[^\S\n]*#.*", re.MULTILINE)
_TABLE_START = re.compile(r"BuildKernelCreateInfoFn[^;(){}]{0,1000}\{")
_DEFINITION = re.compile(r"^[^\S\n]*#[^\S\n]*define\s*(\w*).*", re.MULTILINE)
_ENTRY_OP = re.compile(r"BuildKernelCreateInfo\s*<[^<>;]*?(\w+)\s*\)\s*>")
# With a call after it, it is most often the function's own definition.
_ENTRY = re.compile(
    r"BuildKernelCreateInfo\s*<[^<>;]*\)\s*>(?!\s*\()|\(\s*BuildKernelCreateInfo\s*<"
)
_COPIES = frozenset(("MemcpyFromHost", "MemcpyToHost"))
# These two belong to every input. The linker applies them to what it makes of the file.
_EXCLUDE_OPS = Option[tuple[str, ...]]("exclude_ops", "", ())
_STRIP_PREFIX = Option("strip_prefix", "", "")

_TABLE = b"BuildKernelCreateInfo"
# Each is a word to look for, which is quick, and then what a file that has the word must match.
_SCHEMAS = [
    (b"_SCHEMA", re.compile(rb"OPERATOR_(?:SET_)?SCHEMA")),
    (
        b"Schema",
        re.compile(rb"Schema(?:s\(\)|(?<=OpSchema)(?<!const OpSchema)\s*&&?\s*\w+\s*\)\s*\{)"),
    ),
]
_BODY = rb"[^;{}]{0,1000}\{"
_KERNEL_CODE = (
    rb"DefBuilder(?:\s*\(\s*\)|::Create|\s+\w+;)",
    rb"CreateInfo(?:\s*<|Fn|\s+\w+\s*\(%s)" % _BODY,
    rb"Registry\s*[&*]\s*\w+\s*[,)]%s" % _BODY,
    rb"(?<=RegisterOperatorKernel)\s*\(\s*&",
)
_KERNELS = [(b"Kernel", re.compile(rb"Kernel(?:%s)" % b"|".join(_KERNEL_CODE)))]
_HELPERS = [
    *_KERNELS,
    (b"<MLDataType>", re.compile(rb"<MLDataType>[\s&]*[\w:]+\s*(?:[={]|\(%s)" % _BODY)),
    (b"OpBuilder", re.compile(rb'(?:OpBuilder|OP_BUILDER)\s*\(\s*"')),
]
_ELEMENT = rb"(?:u?int\d+_t|float|double|bool|MLFloat16|BFloat16)"
_IN_SOURCES = [*_HELPERS, *_SCHEMAS, (b"<SupportedOp>", None), (b"_ops_map_.emplace", None)]
_IN_HEADERS = [
    *_HELPERS,
    (b"TypeList<", None),
    (b"\nusing ", re.compile(rb"\nusing \w+ =\s*(?:%s;|[\w:]*mp11::)" % _ELEMENT)),
    (b"#define ", re.compile(rb"#define \w+[\s\\]+%s *," % _ELEMENT)),
    (b"ORT_SPECIFY_OP_KERNEL", None),
    (b"sc_sinceVer_", None),
]
_DEVICE_CODE = (".cu", ".cuh", ".hip")
_HEAD = 2**16


def recognizes(source: Source, options: Options) -> bool:
    """Tells whether a file may be one. In a search, the reader takes a closer look."""
    data = source.data()
    if not source.searched:
        return _TABLE in data and _has_entries(Code(source).text)
    if _is_test(source):
        return _TABLE in data
    if source.name.endswith(_PROVIDER_FILE) and b"\0" not in data:
        return True
    if source.name.endswith(_DEVICE_CODE):
        return _has(data, _KERNELS)
    return _has(data, _IN_HEADERS if is_header(source.name) else _IN_SOURCES)


def recognizes_schemas(source: Source, options: Options) -> bool:
    """Tells whether a file may define schemas."""
    return not (source.searched and _is_test(source)) and _has(source.data(), _SCHEMAS)


def read(source: Source, options: Options) -> Facts:
    """Returns a file's table entries and op builders, and all else that it says for the linker."""
    code, unit = Code(source), _unit(source, options)
    has_table = _TABLE in source.data() and _has_entries(code.text)
    if source.searched and _is_test(source):
        if has_table:
            source.leave_out("it is part of a test", intended=True)
        return Facts()
    if source.searched and (reason := _reason_to_leave_out(source, code.text, has_table)):
        unit.left_out, has_table = reason, False
    facts = kernels.read(source, options, code) if has_table else Facts()
    unit.providers = list(facts.backends_read)
    if not has_table or _says_more(source.data()):
        _add_outline(code, options, unit, facts)
    if not (source.searched or has_table or facts.ListFields()):
        return kernels.read(source, options, code)
    return facts


def read_schemas(source: Source, options: Options) -> Facts:
    """Returns what a file says of schemas, for the linker."""
    facts = Facts()
    _add_outline(Code(source), options, _unit(source, options), facts)
    return facts


def _unit(source: Source, options: Options) -> Unit:
    return Unit(
        source.name,
        source.label,
        options.role,
        options.backend,
        dict(options[DOMAIN_CONSTANTS]),
        list(options[_EXCLUDE_OPS]),
        options[_STRIP_PREFIX],
    )


def _add_outline(code: Code, options: Options, unit: Unit, facts: Facts) -> None:
    from opcov.families.onnxruntime.reading import builders, extraction
    from opcov.families.onnxruntime.reading.outline import Outline

    try:
        outline = Outline(presets.preprocessor(code, options))
    except InputError as error:
        if not code.source.searched:
            raise
        code.source.leave_out(f"its directives cannot be read: {error.problem}", error.remedy)
        return
    extraction.fill(unit, outline)
    if unit.role == "kernels":
        builders.add(facts, unit, outline)
    if unit.says_something():
        facts.deferred.append(unit.deferred())


def _has(data: bytes, signs: Sequence[tuple[bytes, re.Pattern[bytes] | None]]) -> bool:
    # Most of a tree's bytes are arrays of compiled code, which follow their file's last bracket.
    end = max(_HEAD, data.rfind(b")"), data.rfind(b">")) + 1
    return any(
        (at := data.find(word, 0, end)) >= 0 and (not form or form.search(data, max(0, at - 64)))
        for word, form in signs
    )


def _says_more(data: bytes) -> bool:
    """Tells whether a file with a table has anything else to read."""
    return b"egist" in data or b"KernelDefBuilder" in data or b"REG_INFO" in data


def _has_entries(text: str) -> bool:
    """Tells whether a text has a table or an entry, or uses a wrapper of its own for one."""
    first = _TABLE_START.search(text)
    if first and "#" not in text[text.rfind("\n", 0, first.start()) + 1 : first.end()]:
        return True
    code = _DIRECTIVE.sub("", text)
    if tables.has_table(code) or _ENTRY.search(code):
        return True
    wrappers = {found[1] for found in _DEFINITION.finditer(text) if _ENTRY.search(found[0])}
    return bool(wrappers) and not wrappers.isdisjoint(re.findall(r"\w+", code))


def _is_test(source: Source) -> bool:
    path = source.path.as_posix()
    return "test" in path and bool(_TEST_NAME.search(source.path.stem) or _TEST_FOLDER.search(path))


def _reason_to_leave_out(source: Source, text: str, has_table: bool) -> list[str]:
    """A table that holds a small part of what a provider runs would mark the rest as missing."""
    remedy = "If it has a list of ops elsewhere, give that as a kernel table, or use --macro. "
    remedy += "Otherwise exclude it."
    if not has_table:
        is_provider = source.path.name.endswith(_PROVIDER_FILE)
        return ["this provider has no table of kernels here", remedy] if is_provider else []
    ops = (found[1] for found in _ENTRY_OP.finditer(text))
    if next(ops, "") in _COPIES and _COPIES.issuperset(ops):
        problem = "its only kernels copy memory, which does not say what ops the provider runs"
        return [problem, remedy]
    return []
