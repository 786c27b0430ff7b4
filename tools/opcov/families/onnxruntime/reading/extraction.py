"""Picks out of one file the kernel definitions, type lists, helper functions and schemas."""

import bisect
import functools
import re
from collections.abc import Callable, Iterator

from opcov.families.onnxruntime import directml
from opcov.families.onnxruntime.reading.kernels import backend_of
from opcov.families.onnxruntime.reading.outline import Function, Outline, call_end
from opcov.families.onnxruntime.units import (
    TABLE,
    Symbol,
    Unit,
    is_header,
    kernel_key,
)
from opcov.plugin.c import CodeError, closing_parenthesis, mask, split_arguments, unmask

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
_TABLE = re.compile(r"BuildKernelCreateInfoFn\b[\s>,\d]*(\w*)[^;(){}]{0,1000}\{")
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

_Taker = Callable[[str], None]


def fill(unit: Unit, outline: Outline) -> None:
    """Adds to a unit all that its file says."""
    _Extraction(unit, outline).run()
    if unit.definitions or unit.symbols:
        unit.includes = [unmask(name)[:-1] for name in _INCLUDE.findall(outline.code.text)]


class _Extraction:
    """Gathers the places to read, so that one pass expands the macros in all of them."""

    def __init__(self, unit: Unit, outline: Outline) -> None:
        self._unit, self._outline, self._text = unit, outline, outline.text
        self._line = outline.code.line
        # Each place, with what takes its code. That of functions which register has its lines.
        self._wanted: list[tuple[range, _Taker]] = []
        self._registrars: list[tuple[range, _Taker]] = []
        self._tables: dict[range, str] = {}
        self._bodies: list[range] = []

    def run(self) -> None:
        self._find_calls()
        self._find_tables()
        if self._unit.providers or any(sign.search(self._text) for sign in _HAS_FUNCTIONS):
            self._find_functions()
        if self._unit.role == "kernels":
            self._find_constants()
            self._wanted += directml.places(self._unit, self._outline)
        for wanted, lines in ((self._wanted, False), (self._registrars, True)):
            if wanted:
                places = [place for place, _ in wanted]
                codes = self._outline.parts(places, replace=self._tables, lines=lines)
                for (_, take), code in zip(wanted, codes, strict=True):
                    take(code)

    def _find_calls(self) -> None:
        text = self._text
        starts = self._outline.offsets(self._outline.wrappers(_ANY_CALL))
        starts += (found.start() for found in _KERNEL_CALL.finditer(text))
        starts += (found.start() for found in _CONTROL_CALL.finditer(text))
        starts += (_word_start(text, found.start()) for found in _SCHEMA_CALL.finditer(text))
        for place in self._outline.calls(sorted(starts)):
            self._wanted.append((place, functools.partial(self._take_calls, place.start)))

    def _take_calls(self, offset: int, code: str) -> None:
        unit, line = self._unit, self._line(offset)
        if unit.role == "kernels":
            for call, arguments in _calls(_KERNEL_CALL, code):
                if definition := self._definition(call, arguments):
                    unit.definitions.append((line, *definition))
            for call, arguments in _calls(_CONTROL_CALL, code):
                unit.symbols.append(_type_control(call, arguments, line))
        for call in _SCHEMA_CALL.finditer(code):
            start = _word_start(code, call.start())
            try:
                unit.schemas.append((line, _brief(code[start : call_end(code, start)])))
            except CodeError:
                return

    def _definition(self, call: re.Match[str], arguments: list[str]) -> tuple[str, str] | None:
        """Returns the key and the builder of the kernel that a macro's call defines."""
        is_cpu, versioned, typed, family = call.groups()
        first_type = 3 + bool(versioned)
        provider = first_type + _TYPE_COUNTS[typed]
        if is_cpu:
            arguments.insert(1, _CPU_DOMAINS[family])
            arguments.insert(provider, "kCpuExecutionProvider")
        if len(arguments) < provider + 2:
            return None
        try:
            backend = self._unit.backend or backend_of(arguments[provider])
        except CodeError:
            return None
        written = arguments[1]
        domain = unmask(written)[1:-1] if written[:1] == '"' else written.rpartition(":")[2].strip()
        key = kernel_key(
            backend,
            self._unit.domain(domain),
            arguments[0].removeprefix(self._unit.strip_prefix) or arguments[0],
            arguments[2],
            arguments[3] if versioned else "",
            "_".join(arguments[first_type:provider]),
        )
        return key, _HINT.sub("", " ".join(arguments[provider + 1].split()))

    def _find_tables(self) -> None:
        found = list(_TABLE.finditer(self._text))
        closed = self._outline.closed if found else {}
        for table in found:
            if table.end() in closed:
                self._tables[range(table.end() - 1, closed[table.end()] + 1)] = TABLE
                self._unit.symbols.append(Symbol(table[1], self._line(table.start()), TABLE))

    def _find_functions(self) -> None:
        unit, text = self._unit, self._text
        for function in self._outline.functions(_IN_FUNCTIONS):
            body = function.body
            if _NAMED_REGISTRAR.fullmatch(f"{function.name}("):
                unit.extents.append((function.name, self._line(body.start), self._line(body.stop)))
            head = function.result + function.parameters
            own = text[body.start : body.stop]
            builds = _BUILDS.search(head) or _REGISTRY.search(function.parameters)
            if "GetOpSchema<" in own or function.name.endswith("::ForEachSchema"):
                self._keep(function, "schemas")
            elif unit.role == "kernels" and self._registers(function.parameters, own):
                self._keep(function, "kernels")
            elif builds and (unit.role == "kernels" or "OpSchema" in head):
                self._keep(function)
        if unit.providers:
            self._find_loose_registrations()
        live = _registrar_calls(text)
        unit.called = sorted(live)
        unit.not_called = sorted(_registrar_calls(self._outline.code.text) - live)

    def _registers(self, parameters: str, body: str) -> bool:
        if "Register" not in body and "BuildKernelCreateInfoFn" not in body:
            return False
        if _REGISTRY.search(parameters):
            return True
        return bool(self._unit.providers and (_REGISTER.search(body) or _REGISTRY.search(body)))

    def _keep(self, function: Function, registers: str = "") -> None:
        def take(code: str) -> None:
            # The shared libraries' stubs only pass a call on to the function of the same name.
            if "g_host" not in code:
                name, _, templates, parameters, body = function
                line = self._line(body.start)
                symbol = Symbol(name, line, _brief(code), parameters, templates, registers)
                self._unit.symbols.append(symbol)

        self._bodies.append(function.body)
        (self._registrars if registers == "kernels" else self._wanted).append((function.body, take))

    def _find_loose_registrations(self) -> None:
        """Finds each `.Register(...)` that is in no function which was recognized."""
        starts = (call.start() for call in _REGISTER.finditer(self._text))
        loose = (at for at in starts if self._text[at - 1] in ".>" and not self._is_local(at))
        for place in self._outline.calls(loose):
            take = functools.partial(self._take_loose, self._line(place.start))
            self._registrars.append((place, take))

    def _take_loose(self, line: int, code: str) -> None:
        symbol = Symbol("", line, f"registry.{code};", "KernelRegistry registry", (), "kernels")
        self._unit.symbols.append(symbol)

    def _find_constants(self) -> None:
        text, unit = self._text, self._unit
        found = [each for each in _ALIAS.finditer(text) if _TYPE_LIST.search(each[2])]
        # A plain name is a type list's only beside others. An indented one is a class's own.
        has_lists = any("<" in each[2] or "(" in each[2] for each in found)
        found = [each for each in found if has_lists or text[each.start() - 1] == "\n"]
        found += _VECTOR.finditer(text) if "MLDataType" in text else ()
        found += _AUTO.finditer(text)
        for each in found:
            if not self._is_local(each.start()):
                take = functools.partial(self._take_constant, each[1], self._line(each.start()))
                self._wanted.append((range(*each.span(2)), take))
        for name, bodies in self._outline.macros.items() if is_header(unit.file) else ():
            if all(_TYPES.fullmatch(body) for body in bodies):
                unit.symbols += [
                    Symbol(name, line, f"{{{body}}}") for line, body in enumerate(bodies)
                ]
        for struct in _STRUCT.finditer(text) if self._registrars else ():
            members = " ".join(_MEMBER.findall(struct[2]))
            unit.symbols.append(Symbol(f"struct {struct[1]}", self._line(struct.start()), members))

    def _is_local(self, offset: int) -> bool:
        """Tells whether an offset is in one of the functions that are kept whole."""
        index = bisect.bisect_right(self._bodies, offset, key=lambda body: body.start)
        return index > 0 and offset in self._bodies[index - 1]

    def _take_constant(self, name: str, line: int, code: str) -> None:
        self._unit.symbols.append(Symbol(name, line, " ".join(code.split())))


def _word_start(text: str, offset: int) -> int:
    """Returns where the word that an offset is in starts."""
    while offset and (text[offset - 1].isalnum() or text[offset - 1] == "_"):
        offset -= 1
    return offset


def _calls(pattern: re.Pattern[str], code: str) -> Iterator[tuple[re.Match[str], list[str]]]:
    end = 0
    while call := pattern.search(code, end):
        try:
            end = closing_parenthesis(code, call.end() - 1)
        except CodeError:
            return
        yield call, split_arguments(code[call.end() : end - 1])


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
    while call := _OF_NO_USE.search(code, end):
        kept.append(code[end : call.start()])
        try:
            end = closing_parenthesis(code, call.end() - 1)
        except CodeError:
            end = call.start()
            break
    return " ".join(_PROSE.sub(_NO_PROSE, "".join([*kept, code[end:]])).split())
