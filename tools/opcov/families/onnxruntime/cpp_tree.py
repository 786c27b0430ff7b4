"""Which files of an ONNX Runtime source tree say what its execution providers run."""

import re

from opcov.families.onnxruntime import cpp_tables
from opcov.plugin import Options, Source
from opcov.syntax.c.lexing import Code

_PROVIDER_FILE = "_execution_provider.cc"
_TEST_NAME = re.compile(r"(?:^|_)test(?:s|ing)?(?:_|$)")
_TEST_FOLDER = re.compile(r"(?:^|/)(?:onnxruntime|orttraining|winml)/test/")
_DIRECTIVE = re.compile(r"^[^\S\n]*#.*", re.MULTILINE)
_DEFINITION = re.compile(r"^[^\S\n]*#[^\S\n]*define\s*(\w*).*", re.MULTILINE)
_ENTRY_OP = re.compile(r"BuildKernelCreateInfo\s*<[^<>;]*?(\w+)\s*\)\s*>")
# With a call after it, it is most often the function's own definition.
_ENTRY = re.compile(
    r"BuildKernelCreateInfo\s*<[^<>;]*\)\s*>(?!\s*\()|\(\s*BuildKernelCreateInfo\s*<"
)
_COPIES = frozenset(("MemcpyFromHost", "MemcpyToHost"))


def recognizes(source: Source, options: Options) -> bool:
    """Tells whether a file has entries. In a search, the reader takes a closer look."""
    if b"BuildKernelCreateInfo" not in (data := source.data()):
        return source.searched and source.path.name.endswith(_PROVIDER_FILE) and b"\0" not in data
    return source.searched or _has_entries(Code(source).text)


def is_registration_file(source: Source) -> bool:
    """Tells whether to read a file of a tree, and names one that looks fit but is left out."""
    text = Code(source).text
    if not _has_entries(text):
        if source.path.name.endswith(_PROVIDER_FILE) and not _is_test(source):
            source.leave_out(
                "this provider has no table of kernels here",
                "If no other file has one, list its ops in a kernel table, or use --macro. "
                "Otherwise exclude it.",
            )
        return False
    reason = _reason_to_leave_out(source, text)
    if reason:
        source.leave_out(reason, intended=_is_test(source))
    return not reason


def _has_entries(text: str) -> bool:
    """Tells whether a text has a table or an entry, or uses a wrapper of its own for one."""
    code = _DIRECTIVE.sub("", text)
    if cpp_tables.has_table(code) or _ENTRY.search(code):
        return True
    wrappers = {found[1] for found in _DEFINITION.finditer(text) if _ENTRY.search(found[0])}
    return bool(wrappers) and not wrappers.isdisjoint(re.findall(r"\w+", code))


def _is_test(source: Source) -> bool:
    return bool(_TEST_NAME.search(source.path.stem) or _TEST_FOLDER.search(source.path.as_posix()))


def _reason_to_leave_out(source: Source, text: str) -> str:
    """A table that holds a small part of what a provider runs would mark the rest as missing."""
    if _is_test(source):
        return "it is part of a test"
    if "kDmlExecutionProvider" in text and "REG_INFO" in text:
        return "DirectML registers most of its kernels outside this table"
    ops = set(_ENTRY_OP.findall(text))
    if ops and ops <= _COPIES:
        return "its only kernels copy memory, which does not say what ops the provider runs"
    return ""
