"""Which files of an ONNX Runtime source tree say what its execution providers run."""

import re

from opcov.families.onnxruntime import cpp_tables
from opcov.model.source import Source
from opcov.syntax.c.lexing import Code

_PROVIDER_FILE = "_execution_provider.cc"
_TEST_NAME = re.compile(r"(?:^|_)test(?:s|ing)?(?:_|$)")
_TEST_FOLDER = re.compile(r"(?:^|/)(?:onnxruntime|orttraining|winml)/test/")
_DEFINITION = re.compile(r"^[^\S\n]*#[^\S\n]*define\s*(\w*).*", re.MULTILINE)
_ENTRY_OP = re.compile(r"BuildKernelCreateInfo\s*<[^<>;]*?(\w+)\s*\)\s*>")
# With a call after it, it is most often the function's own definition.
_ENTRY = re.compile(
    r"BuildKernelCreateInfo\s*<[^<>;]*\)\s*>(?!\s*\()|\(\s*BuildKernelCreateInfo\s*<"
)
_COPIES = frozenset(("MemcpyFromHost", "MemcpyToHost"))


def is_registration_file(source: Source) -> bool:
    """Tells whether to read a file, and warns of one that is left out though it looks fit."""
    is_provider = source.path.name.endswith(_PROVIDER_FILE)
    if not is_provider and b"BuildKernelCreateInfo" not in source.data():
        return False
    text = Code(source).text
    outside_macros = _DEFINITION.sub("", text)
    if not (cpp_tables.has_table(outside_macros) or _registers(text, outside_macros)):
        if is_provider and not _is_test(source):
            source.warn(
                0,
                "left out, as this provider has no table of kernels here",
                "If no other file has one, list its ops in a kernel table, or use --macro.",
            )
        return False
    reason = _reason_to_leave_out(source, text)
    if reason:
        source.leave_out(reason)
    return not reason


def _registers(text: str, outside_macros: str) -> bool:
    """Tells whether a text has an entry, or uses a wrapper of its own for one."""
    wrappers = {found[1] for found in _DEFINITION.finditer(text) if _ENTRY.search(found[0])}
    uses_wrapper = wrappers and not wrappers.isdisjoint(re.findall(r"\w+", outside_macros))
    return bool(uses_wrapper or _ENTRY.search(outside_macros))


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
