"""Imports run one way, and only ONNX's families know ONNX."""

import ast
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
    "merge": COMMON,
    "compare": COMMON,
    "check": COMMON,
    "audit": COMMON,
    "render": COMMON,
    "families": {"plugin", "proto"},
    "inputs": {*COMMON, "plugin", "families"},
    "kernels": {*COMMON, "families", "inputs"},
    "cli": {
        *COMMON,
        "plugin",
        "families",
        "inputs",
        "merge",
        "compare",
        "check",
        "audit",
        "render",
    },
    "__main__": {"cli"},
}
# These implement ONNX, and so take its conventions.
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


def is_allowed(module, name):
    if name[0] != "opcov":
        is_exporter = module[-1].startswith("export_")
        return is_exporter or name[0] not in ("onnx", "onnxruntime", "numpy")
    if len(name) < 2 or name[1] not in {module[0], *LAYERS[module[0]]}:
        return False
    if (module[0], name[1]) != ("families", "families") or name[2] == module[1]:
        return True
    return module[1] in OF_ONNX and name[2] == "onnx" and name[-1].isupper() and len(name) == 4


def wrong_imports(package):
    return [
        ("/".join(module), ".".join(name))
        for module, tree in modules(package)
        for name in imports(module, tree)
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
    ],
)
def test_a_wrong_import_is_seen_at_any_depth(tmp_path, path, text):
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_text(text)
    assert len(wrong_imports(tmp_path)) == 1


def test_each_family_is_listed_and_states_its_formats_as_a_plugin_does():
    assert list(FAMILIES) == sorted(p.parent.name for p in PACKAGE.glob("families/*/__init__.py"))
    for module, tree in modules(PACKAGE / "families"):
        if module[1:] == ("__init__",):
            ours = {name[1] for name in imports(module, tree) if name[0] == "opcov"}
            assert ours <= {"plugin", *["families"] * (module[0] in OF_ONNX)}, module


def test_the_core_has_no_string_that_names_a_runtime():
    found = []
    for module, tree in modules(PACKAGE):
        if module[0] == "proto" or "/".join(module).startswith("families/onnx"):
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
