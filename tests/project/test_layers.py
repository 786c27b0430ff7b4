"""Imports run one way, and only ONNX's families know ONNX."""

import ast
import graphlib
import os
import pathlib
import re
import subprocess
import sys

import pytest

import opcov
from opcov.families import FAMILIES

PACKAGE = pathlib.Path(opcov.__file__).parent
COMMON = {"proto", "model", "syntax"}
# What each layer may import, besides itself.
LAYERS = {
    "__init__": set(),
    "proto": set(),
    "model": {"proto"},
    "syntax": COMMON,
    "plugin": {*COMMON, "check"},
    "merge": {*COMMON, "check"},
    "compare": COMMON,
    "check": COMMON,
    "audit": COMMON,
    "render": COMMON,
    "families": {"plugin"},
    "inputs": {*COMMON, "plugin", "families", "check"},
    "kernels": {*COMMON, "families", "inputs"},
    "project": {*COMMON, "inputs"},
    "pipeline": {*COMMON, "inputs", "merge"},
    "probe": {*COMMON, "plugin", "inputs"},
    "gates": {
        *COMMON,
        *(
            "plugin",
            "inputs",
            "project",
            "pipeline",
            "compare",
            "check",
            "audit",
            "render",
            "probe",
        ),
    },
    "init": {*COMMON, "plugin", "families", "inputs"},
    "observe": {*COMMON, "families", "inputs", "render"},
    "cli": {
        *COMMON,
        *("plugin", "inputs", "project", "merge", "pipeline", "compare"),
        *("check", "audit", "render", "gates", "observe", "probe", "init"),
    },
    "__main__": {"cli"},
}
# These implement ONNX, and so take its constants and its messages.
OF_ONNX = {"onnxjs", "onnxruntime"}
RUNTIME_NAMES = re.compile(
    r"(?i:onnx|com\.microsoft|mlfloat16|tensor\()|KernelCreateInfo|ExecutionProvider|\bORT_"
    r"|^(?:Constant|Cast)$"
)


def modules(package):
    for path in sorted(package.rglob("*.py")):
        yield path.relative_to(package).with_suffix("").parts, ast.parse(path.read_bytes())


def imports(module, tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = ["opcov", *module][: -node.level] if node.level else []
            yield from (
                [*above, *filter(None, (node.module or "").split(".")), a.name] for a in node.names
            )


def lazy_imports(tree):
    for node in ast.walk(tree):
        is_lazy = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "lazy"
        if is_lazy and isinstance(node.args[0], ast.Constant):
            yield node.args[0].value.split(".")


def is_allowed(module, name):
    if name[0] != "opcov":
        asks_package = module[-1].startswith("export_") or "probing" in module
        return asks_package or name[0] not in ("onnx", "onnxruntime", "numpy", "torch")
    if len(name) < 2 or name[1] not in {module[0], *LAYERS[module[0]]}:
        return False
    if (module[0], name[1]) != ("families", "families") or name[2] == module[1]:
        return True
    is_definition = name[-1].isupper() or name[-1].endswith("_pb2")
    return module[1] in OF_ONNX and name[2] == "onnx" and is_definition and len(name) == 4


def wrong_imports(package):
    return [
        ("/".join(module), ".".join(name))
        for module, tree in modules(package)
        for name in (*imports(module, tree), *lazy_imports(tree))
        if not is_allowed(module, name)
    ]


def test_imports_run_one_way():
    assert wrong_imports(PACKAGE) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("model/onnx/x.py", "import opcov.cli"),
        ("model/onnx/x.py", "def f():\n    from ...cli import main"),
        ("model/x.py", "from opcov import cli"),
        ("render/html/x.py", "from opcov.families.onnx import ONNX"),
        ("families/tables/x.py", "from opcov.families.onnx import ONNX"),
        ("families/onnxjs/x.py", "from opcov.families.onnx import walker"),
        ("families/onnx/x.py", "import numpy"),
        ("families/onnx/models/x.py", "from opcov.model.ops import OpKey"),
        ("families/onnx/x.py", "from opcov.proto import facts_pb2"),
        ("families/onnx/x.py", "if TYPE_CHECKING:\n    from ...check.judge import Judge"),
        ("families/source/__init__.py", "link = lazy('opcov.syntax.enums.names', 'link')"),
    ],
)
def test_a_wrong_import_is_seen_at_any_depth(tmp_path, path, text):
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_text(text)
    assert len(wrong_imports(tmp_path)) == 1


def import_circle(package):
    """Returns the modules of one circle. Imports in functions and for types alone count too."""
    trees = {("opcov", *module): tree for module, tree in modules(package)}

    def module_of(name):
        starts = (tuple(name[:length]) for length in range(len(name), 0, -1))
        found = (each for start in starts for each in (start, (*start, "__init__")))
        return next((each for each in found if each in trees), None)

    graph = {
        module: {module_of(name) for name in imports(module[1:], tree)} - {None}
        for module, tree in trees.items()
    }
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return sorted({"/".join(module[1:]) for module in error.args[1]})
    return []


def test_no_modules_import_each_other():
    assert import_circle(PACKAGE) == []


@pytest.mark.parametrize(
    ("closing", "circle"),
    [
        ("import os", []),
        ("import opcov.p.a", ["p/a", "p/b", "q/__init__"]),
        ("from opcov.p import b", ["p/b", "q/__init__"]),
        ("def f():\n    from ..p.b import name", ["p/b", "q/__init__"]),
        ("if TYPE_CHECKING:\n    from opcov.p.b import Name", ["p/b", "q/__init__"]),
    ],
)
def test_a_circle_is_seen_however_it_is_closed(tmp_path, closing, circle):
    files = {
        "p/__init__.py": "",
        "p/a.py": "from . import b",
        "p/b.py": "from opcov.q import name",
        "q/__init__.py": closing,
    }
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text)
    assert import_circle(tmp_path) == circle


def test_each_family_is_listed():
    assert list(FAMILIES) == sorted(p.parent.name for p in PACKAGE.glob("families/*/__init__.py"))


def test_the_core_has_no_string_that_names_a_runtime():
    found = []
    for module, tree in modules(PACKAGE):
        if module[-1].endswith("_pb2") or "/".join(module).startswith("families/onnx"):
            continue
        docs = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        strings = (node for node in ast.walk(tree) if isinstance(node, ast.Constant))
        found += [
            ("/".join(module), node.value)
            for node in strings
            if node not in docs and RUNTIME_NAMES.search(str(node.value))
        ]
    # These only name a family's folder.
    assert found == [("families/__init__", name) for name in FAMILIES if name.startswith("onnx")]


def test_a_reader_loads_only_when_an_input_needs_it(tmp_path):
    (tmp_path / "ops.txt").write_text("Add\n")
    program = (
        "import sys; from opcov.cli import main\n"
        "main.main(main.parse(['opcov', 'report', '--declared=ops.txt', '--output=o.md']))\n"
        "print(*(name for name in sys.modules if name.count('.') > 2 and 'families' in name))"
    )
    environment = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=environment)
    assert loaded.split() == [b"opcov.families.tables.op_list"]
