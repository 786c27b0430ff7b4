"""What to fuzz: for each parser, its seeds and the command that reads each of them."""

import argparse
import pathlib
import shutil
import zipfile

from google.protobuf import text_format

from opcov.cli import inputs, main, reports, settings
from opcov.families.onnx import onnx_model_pb2
from opcov.model.settings import LAYOUTS
from opcov.render import formats

_REPORT = "report --declared ops.csv"
_TESTS = f"{_REPORT} --records model.onnx --passing labels.txt"
_EVERYTHING = f"{_TESTS} --kernels kernels.csv --waivers waivers.csv --results junit.xml"
_LITERT = "report --declared schema.fbs --kernels register.cc --kernels micro.h"
_API = "report --struct ToyApi --call toy --call TOY_CALL --layout api"
_PATTERN = (
    "--open-end all-later --pattern "
    r'kernel\((?P<op>\w*),\s*(?P<start>\w*),\s*(?P<end>\w*),\s*"(?P<types>.*)"\)'
)
_MARKERS = (
    "--comments --min-opset 6 --open-end all-later --pattern "
    r"OP.(?P<op>\w*)|MIN.(?P<start>\w*)|MAX.(?P<end>\w*)|NOTE(?P<note>.*)"
)

TARGETS = {
    "table": {
        "ops.csv": f"{_REPORT} --kernels kernels.csv",
        "kernels.csv": f"{_REPORT} --kernels kernels.csv",
        "waivers.csv": f"{_REPORT} --kernels kernels.csv --waivers waivers.csv",
        "cases.csv": f"{_TESTS} --cases cases.csv",
    },
    "lines": {"ops.txt": "report --declared ops.txt --kernels kernels.csv", "labels.txt": _TESTS},
    "schema-dump": {"schemas.json": "report --declared schemas.json --kernels kernels.csv"},
    "query": {"query.jsonl": f"{_REPORT} --records model.onnx --passing query.jsonl"},
    "build-events": {"events.jsonl": f"{_TESTS} --results events.jsonl"},
    "junit": {"junit.xml": f"{_REPORT} --results cpu=junit.xml"},
    "results": {
        name: f"{_REPORT} --records model.onnx --results cpu={name}"
        for name in ("googletest.json", "lit.json", "outcomes.csv", "probes.csv")
    },
    "lists": {
        name: f"{_REPORT} --records model.onnx --failing cpu={name} --rest-passes"
        for name in ("names.txt", "names.json", "config.json")
    },
    "cpp": {
        "provider.cc": f"{_REPORT} --kernels provider.cc",
        "sets.h": "report --declared sets.h --kernels kernels.csv",
    },
    "ort-tree": {
        f"tree/{name}": "report --preset onnxruntime --declared tree --kernels tree"
        for name in (
            "gpu_execution_provider.cc",
            "kernels.cc",
            "types.h",
            "schemas.cc",
            "directml.cpp",
            "builders.cc",
        )
    },
    "macros": {
        "macros.cc": f"{_REPORT} --kernels cpu=macros.cc --macro tensorflow --macro caffe2",
        "devices.cc": f"{_REPORT} --kernels devices.cc --macro tensorflow",
        "pattern.cc": f"{_REPORT} --kernels cpu=pattern.cc {_PATTERN}",
    },
    "built": dict.fromkeys(
        ("compile_commands.json", "built.cc", "built.h"),
        f"{_REPORT} --kernels compile_commands.json --macro KERNEL(backend,op)",
    ),
    "places": {
        "places.rs": f"{_REPORT} --kernels cpu=places.rs --select arms~op --select calls~put",
        "places.cc": f"{_REPORT} --kernels cpu=places.cc --macro {{op}}::run "
        "--macro REG_{backend}_OP(_,K_{op})",
    },
    "enum": {
        name: f"report --declared {name} --enum Op --kernels kernels.csv --aliases aliases.csv"
        for name in ("enum.h", "enum.proto", "enum.py")
    }
    | {"aliases.csv": f"{_REPORT} --kernels kernels.csv --aliases aliases.csv --names loose"},
    "markers": {"marked.txt": f"{_REPORT} --kernels cpu=marked.txt {_MARKERS}"},
    "pytorch": {
        "native.yaml": "report --kernels native.yaml functions.yaml --fold-overloads",
        "functions.yaml": "report --declared native.yaml --op-tag core --kernels functions.yaml",
    },
    "tablegen": {"ops.td": "report --declared ops.td --kernels kernels.csv"},
    "audit": {"status.md": "audit status.md --report report.pb"},
    "project": {"project.toml": "report --project project.toml"},
    "resolve-rules": {"rules.ts": f"{_REPORT} --kernels webgl=rules.ts"},
    "api": {
        "api.h": f"{_API} --declared api.h",
        "api.rs": f"{_API} --declared api.rs",
        "calls.cc": f"{_API} --declared api.h --used calls.cc",
        "calls.rs": f"{_API} --declared api.h --used calls.rs",
    },
    "reduce": dict.fromkeys(
        ("required.config", "provider.cc"),
        "reduce --config required.config --kernels provider.cc --output output",
    ),
    "onnx": {"model.onnx": _TESTS},
    "ort": {
        "model.ort": f"{_REPORT} --records model.ort",
        "checked.ort": "check checked.ort --report typed.pb",
    },
    "litert": {
        **dict.fromkeys(("schema.fbs", "register.cc", "micro.h"), _LITERT),
        "builtin_ops.h": "report --declared builtin_ops.h --records model.tflite",
    },
    "tflite": {
        "model.tflite": f"{_LITERT} --records model.tflite",
        "checked.tflite": "check checked.tflite --report litert.pb",
    },
    "caffe2": {"case.zip": f"{_REPORT} --records case.zip"},
    "stored": {
        "report.json": "render report.json",
        "report.pb": "render report.pb",
        "facts.pb": "report --facts facts.pb",
    },
    "check": dict.fromkeys(("model.onnx", "typed.pb"), "check model.onnx --report typed.pb"),
    "diff": dict.fromkeys(("report.pb", "typed.pb"), "diff report.pb typed.pb"),
}


def write_seeds() -> None:
    """Fills the working directory with the seeds, and makes those that are not kept as text."""
    shutil.copytree(pathlib.Path(__file__).with_name("seeds"), ".", dirs_exist_ok=True)
    model = text_format.Parse(pathlib.Path("model.txtpb").read_text(), onnx_model_pb2.Model())
    pathlib.Path("model.onnx").write_bytes(model.SerializeToString())
    pathlib.Path("enum.py").write_text("class Op(Enum):\n    Add = 0\n    Mul, Sub = 1, 2\n")
    for kind in ("ort", "tflite"):
        for name in TARGETS[kind]:
            data = bytes.fromhex(pathlib.Path(f"model.{kind}.hex").read_text())
            pathlib.Path(name).write_bytes(data)
    with zipfile.ZipFile("case.zip", "w") as archive:
        archive.writestr("op.pb", b"\x22\x03Add")
        archive.writestr("grad_0.pb", b"\x22\x0bAddGradient", zipfile.ZIP_DEFLATED)
    for command in (
        f"{_EVERYTHING} --output report.json",
        f"{_EVERYTHING} --output report.pb",
        f"{_EVERYTHING} --declared schemas.json --output typed.pb",
        f"{_LITERT} --output litert.pb",
        f"{_EVERYTHING.replace('report', 'extract')} --output facts.pb",
    ):
        flags = parse(command)
        flags.run(flags)


def parse(command: str) -> argparse.Namespace:
    """Parses one of the commands, in which `~` is a space within a word."""
    return main.parse(["opcov", *(word.replace("~", " ") for word in command.split())])


def run(command: str, flags: argparse.Namespace) -> None:
    """Reads a command's inputs, merges them, and renders the report in every layout and format."""
    flags.files_read.clear()
    if command.startswith(("audit", "check", "diff", "reduce")):
        flags.output = pathlib.Path("output")
        flags.run(flags)
        return
    if command.startswith("render"):
        report = reports.read(flags, flags.report)
    else:
        given, table = inputs.of(flags)
        report = reports.make(given, settings.over(table.settings, flags))
    for layout in LAYOUTS:
        formats.render(report, "md", layout)
    for format_name in formats.FORMATS:
        formats.render(report, format_name)
