"""Picks out of one file the kernel definitions, type lists, helper functions and schemas."""

import bisect
import contextlib
import re
from collections.abc import Iterator

from opcov.families.onnxruntime import directml
from opcov.families.onnxruntime.reading.kernels import backend_of
from opcov.families.onnxruntime.reading.outline import Outline, call_end
from opcov.families.onnxruntime.units import (
    TABLE,
    Symbol,
    Unit,
    is_header,
    kernel_key,
)
from opcov.plugin.c import CodeError, arguments_at, mask, split_arguments, unmask

_KERNEL = r"ONNX_(CPU_)?OPERATOR_(VERSIONED_)?((?:TWO_|THREE_)?TYPED_)?(ML_|MS_)?KERNEL(?:_EX)?"
_CONTROL = (
    r"ORT_SPECIFY_OP_KERNEL_(?:ARG|GLOBAL)_(DEFAULT|REQUIRED|ALLOWED)_TYPE(?:S|_LIST)(_ALL_OPSETS)?"
)
_SCHEMA = r"_OPERATOR_(?:SET_)?SCHEMA(?:_EX|_ELSEWHERE)?"
_KERNEL_CALL, _CONTROL_CALL, _SCHEMA_CALL = (
    re.compile(rf"{name}\s*\(") for name in (_KERNEL, _CONTROL, _SCHEMA)
)
_ANY_CALL = re.compile(f"{_KERNEL}|{_CONTROL}|{_SCHEMA}")
_TYPE_COUNTS = {None: 0, "TYPED_": 1, "TWO_TYPED_": 2, "THREE_TYPED_": 3}
_CPU_DOMAINS = {None: "kOnnxDomain", "ML_": "kMLDomain", "MS_": "kMSDomain"}

_INCLUDE = re.compile(r'#[^\S\n]*include[^\S\n]*"(\S+)')
_ALIAS = re.compile(r"using\s+(\w+)\s*=([^;=]*);")
_TYPE_LIST = re.compile(r"TypeList|TYPE_LIST|TypeSet|\bmp_|\A[\s\w:]*\Z")
_TYPES = re.compile(r"[\w:]+(?: ?, ?[\w:]+)+")
_VECTOR = re.compile(r"<\s*MLDataType\s*>\s*(\w+)\s*(?:=|(?=\{))([^;]{0,10000});")
_AUTO = re.compile(r"\n(?:static )?const auto&? (\w+)\s*=([^;=]*);")
_STRUCT = re.compile(r"struct\s+(\w+)\s*\{([^{}()]*)\}")
_MEMBER = re.compile(r"(\w+)\s*(?:=[^;]*)?;")
_REGISTER = re.compile(r"Register(?:OperatorKernel)?(?=\s*\()")
_NAMED_REGISTRAR = re.compile(r"(Register\w*(?:Kernels|Schemas|Ops))\s*\(")
_HAS_FUNCTIONS = [
    re.compile(sign)
    for sign in (
        r"MLDataType\s*>[\s&]*[\w:]+\s*\(",
        r"Kernel(?:CreateInfo|DefBuilder[\s&>]+\w|Registry)",
        "IMLOperatorRegistry",
        r"Ops\(\)",
        r"Schema(?:s\(\)|\s*&|<)",
    )
]
_IN_FUNCTIONS = ("Regist", "MLDataType", "KernelCreateInfo", "KernelDefBuilder", "Schema")
_BUILDS = re.compile(r"MLDataType\s*>|KernelCreateInfo\b|KernelDefBuilder\b|OpSchema\s*&")
_REGISTRY = re.compile(r"\b(?:Kernel|IMLOperator)Registry\b")
_HINT = re.compile(r" ?\.(?:(?:In|Out)putMemoryType|MayInplace|Alias|ExecQueueId)\([\w ,:]*\)")
_OF_NO_USE = re.compile(r"\.(?:Attr|SetDoc|TypeAndShapeInferenceFunction)\(")
_PROSE = re.compile(r'"[^\x00-\x7f]{100,}')
_NO_PROSE = '"' + mask('"')


def fill(unit: Unit, outline: Outline) -> None:
    """Adds to a unit all that its file says."""
    for head in outline.tables.values():
        unit.symbols.append(Symbol(head[1], outline.code.line(head.start()), TABLE))
    _add_calls(unit, outline)
    kept: list[range] = []
    if unit.providers or any(sign.search(outline.text) for sign in _HAS_FUNCTIONS):
        kept = _add_functions(unit, outline)
        live = _registrar_calls(outline.text)
        unit.called = sorted(live)
        unit.not_called = sorted(_registrar_calls(outline.code.text) - live)
    if unit.providers:
        _add_loose_registrations(unit, outline, kept)
    if unit.role == "kernels":
        _add_constants(unit, outline, kept)
        directml.fill(unit, outline)
    if unit.definitions or unit.symbols:
        unit.includes = [unmask(name)[:-1] for name in _INCLUDE.findall(outline.code.text)]


def _add_calls(unit: Unit, outline: Outline) -> None:
    """Adds what the macros for kernels, type control and schemas say, through any wrappers."""
    text, macros = outline.text, outline.macros
    wrappers = [each.name for each in macros.every() if _ANY_CALL.search(each.body)]
    starts = outline.offsets(macros.leading_to(wrappers)) if wrappers else []
    starts += (found.start() for found in _KERNEL_CALL.finditer(text))
    starts += (found.start() for found in _CONTROL_CALL.finditer(text))
    starts += (_word_start(text, found.start()) for found in _SCHEMA_CALL.finditer(text))
    for place in outline.calls(sorted(starts)):
        line, code = outline.code.line(place.start), outline.part(place)
        if unit.role == "kernels":
            for call, arguments in _calls(_KERNEL_CALL, code):
                if definition := _definition(unit, call, arguments):
                    unit.definitions.append((line, *definition))
            for call, arguments in _calls(_CONTROL_CALL, code):
                unit.symbols.append(_type_control(call, arguments, line))
        with contextlib.suppress(CodeError):
            for call in _SCHEMA_CALL.finditer(code):
                start = _word_start(code, call.start())
                unit.schemas.append((line, _brief(code[start : call_end(code, start)])))


def _definition(unit: Unit, call: re.Match[str], arguments: list[str]) -> tuple[str, str] | None:
    """Returns the key and the builder of the kernel that a macro's call defines."""
    is_cpu, versioned, typed, family = call.groups()
    first_type = 4 if versioned else 3
    provider = first_type + _TYPE_COUNTS[typed]
    if is_cpu:
        arguments.insert(1, _CPU_DOMAINS[family])
        arguments.insert(provider, "kCpuExecutionProvider")
    if len(arguments) < provider + 2:
        return None
    try:
        backend = unit.backend or backend_of(arguments[provider])
    except CodeError:
        return None
    written = arguments[1]
    domain = unmask(written)[1:-1] if written[:1] == '"' else written.rpartition(":")[2].strip()
    key = kernel_key(
        backend,
        unit.domain(domain),
        arguments[0].removeprefix(unit.strip_prefix) or arguments[0],
        arguments[2],
        arguments[3] if versioned else "",
        "_".join(arguments[first_type:provider]),
    )
    return key, _HINT.sub("", " ".join(arguments[provider + 1].split()))


def _add_functions(unit: Unit, outline: Outline) -> list[range]:
    """Adds those that build or register kernels or schemas, and returns their bodies."""
    kept, line = [], outline.code.line
    for name, result, templates, parameters, body in outline.functions(_IN_FUNCTIONS):
        if _NAMED_REGISTRAR.fullmatch(f"{name}("):
            unit.extents.append((name, line(body.start), line(body.stop)))
        head, own = result + parameters, outline.text[body.start : body.stop]
        builds = _BUILDS.search(head) or _REGISTRY.search(parameters)
        if "GetOpSchema<" in own or name.endswith("::ForEachSchema"):
            registers = "schemas"
        elif unit.role == "kernels" and _registers_kernels(unit, parameters, own):
            registers = "kernels"
        elif builds and (unit.role == "kernels" or "OpSchema" in head):
            registers = ""
        else:
            continue
        kept.append(body)
        code = outline.part(body, lines=registers == "kernels")
        # The shared libraries' stubs only pass a call on to the function of the same name.
        if "g_host" not in code:
            symbol = Symbol(name, line(body.start), _brief(code), parameters, templates, registers)
            unit.symbols.append(symbol)
    return kept


def _registers_kernels(unit: Unit, parameters: str, body: str) -> bool:
    if "Register" not in body and "BuildKernelCreateInfoFn" not in body:
        return False
    if _REGISTRY.search(parameters):
        return True
    return bool(unit.providers and (_REGISTER.search(body) or _REGISTRY.search(body)))


def _add_loose_registrations(unit: Unit, outline: Outline, kept: list[range]) -> None:
    """Makes a function of each `.Register(...)` that is in none of the functions `kept`."""
    starts = (call.start() for call in _REGISTER.finditer(outline.text))
    loose = (at for at in starts if outline.text[at - 1] in ".>" and not _is_in(kept, at))
    for place in outline.calls(loose):
        line, code = outline.code.line(place.start), f"registry.{outline.part(place, lines=True)};"
        unit.symbols.append(Symbol("", line, code, "KernelRegistry registry", (), "kernels"))


def _add_constants(unit: Unit, outline: Outline, kept: list[range]) -> None:
    """Adds the lists of types outside the functions `kept`, and the structs that those may use."""
    text, line = outline.text, outline.code.line
    found = [each for each in _ALIAS.finditer(text) if _TYPE_LIST.search(each[2])]
    # A plain name is a type list's only beside others. An indented one is a class's own.
    has_lists = any("<" in each[2] or "(" in each[2] for each in found)
    found = [each for each in found if has_lists or text[each.start() - 1] == "\n"]
    if "MLDataType" in text:
        found += _VECTOR.finditer(text)
    found += _AUTO.finditer(text)
    for each in found:
        if not _is_in(kept, each.start()):
            code = " ".join(outline.part(range(*each.span(2))).split())
            unit.symbols.append(Symbol(each[1], line(each.start()), code))
    if is_header(unit.file):
        macros = outline.macros.every()
        others = {each.name for each in macros if not _TYPES.fullmatch(each.body)}
        for number, macro in enumerate(macros):
            if macro.name not in others:
                unit.symbols.append(Symbol(macro.name, number, f"{{{macro.body}}}"))
    if any(symbol.registers == "kernels" for symbol in unit.symbols):
        for struct in _STRUCT.finditer(text):
            members = " ".join(_MEMBER.findall(struct[2]))
            unit.symbols.append(Symbol(f"struct {struct[1]}", line(struct.start()), members))


def _is_in(bodies: list[range], offset: int) -> bool:
    index = bisect.bisect_right(bodies, offset, key=lambda body: body.start)
    return index > 0 and offset in bodies[index - 1]


def _word_start(text: str, offset: int) -> int:
    """Returns where the word that an offset is in starts."""
    while offset and (text[offset - 1].isalnum() or text[offset - 1] == "_"):
        offset -= 1
    return offset


def _calls(pattern: re.Pattern[str], code: str) -> Iterator[tuple[re.Match[str], list[str]]]:
    end = 0
    with contextlib.suppress(CodeError):
        while call := pattern.search(code, end):
            arguments, end = arguments_at(code, call.end() - 1)
            yield call, split_arguments(arguments or "")


def _type_control(call: re.Match[str], arguments: list[str], line: int) -> Symbol:
    """Names the types for what they are of: provider, domain, op, opset, direction and index."""
    count = 0 if "GLOBAL" in call[0] else 4 if call[1] == "ALLOWED" else 5 if call[2] else 6
    key = [each.rpartition(":")[2].strip() for each in arguments[:count]]
    types = " ".join(", ".join(arguments[count:]).split())
    return Symbol(" ".join([call[1], *key]), line, f"TypeList<{types}>")


def _registrar_calls(text: str) -> set[str]:
    """Returns the names such as `RegisterCpuKernels` that are called, and not just declared."""
    return {
        found[1]
        for found in _NAMED_REGISTRAR.finditer(text)
        if not re.search(
            r"\b(?!return\b|else\b)\w+[ >]+\Z", text[max(0, found.start() - 40) : found.start()]
        )
    }


def _brief(code: str) -> str:
    """Leaves out documentation, attributes and shape inference, which are most of a schema."""
    kept, end = [], 0
    with contextlib.suppress(CodeError):
        while call := _OF_NO_USE.search(code, end):
            before, (_, end) = code[end : call.start()], arguments_at(code, call.end() - 1)
            kept.append(before)
    return " ".join(_PROSE.sub(_NO_PROSE, "".join([*kept, code[end:]])).split())
