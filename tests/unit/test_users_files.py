"""No command replaces a file that opcov did not write, unless `--output` names it."""

import pathlib

import pytest

from opcov.model.settings import LAYOUTS
from opcov.render.formats import FORMATS

REGION = "<!-- opcov:begin -->\n<!-- opcov:end -->\n"
V1 = pathlib.Path(__file__).with_name("data") / "v1"
# Dumps the files that the test has put in the folder `package`.
PLUGIN = """
import pathlib
from opcov.plugin import Family

def files():
    for path in pathlib.Path("package").iterdir():
        yield f"models/{path.name}", path.read_bytes()

FAMILY = Family(dumps={"toy": {"models": files}})
"""


@pytest.fixture(autouse=True)
def _reports(opcov):
    opcov.write("ops.txt", "Add\nMul\n")
    for name, ops in (("old", "Add"), ("r", "Add\nMul")):
        kernels = opcov.write("k.csv", f"op\n{ops}\n")
        inputs = "--declared=ops.txt", "--kernels", f"cpu={kernels}", f"gpu={kernels}"
        opcov.ok("report", *inputs, f"--output={name}.json")


def everything():
    return {path: path.read_bytes() for path in pathlib.Path().rglob("*") if path.is_file()}


def refuses(opcov, name, *command):
    before = everything()
    assert opcov.error(*command).startswith(f"{name}: this is not as opcov wrote it")
    assert everything() == before


@pytest.mark.parametrize(
    ("command", "name", "text"),
    [
        ("fresh r.json --update --file=new.md --file=%", "README.md", f"# Us\n\nHi.\n{REGION}"),
        ("fresh r.json --update --file=% --region=%", "README.md", f"# Us\n\nHi.\n{REGION}"),
        ("fresh r.json --update --file=%", "a.md", "| Backend | Owner |\n| --- | --- |\n| a | b |"),
        ("fresh r.json --update --file=%", "Makefile", "all:\n"),
        ("fresh r.json --update --file=%", "index.html", "<!doctype html>\n<p>Hello"),
        ("fresh r.json --update --file=%", "package.json", '{"name": "ours"}'),
        ("fresh r.json --update --file=%", "owners.csv", "op,owner\nAdd,Ana\n"),
        ("fresh r.json --update --file=%", "logo.svg", "<svg />"),
        ("fresh r.json --update --file=%", "model.pb", "\x08\x01\x12\x00"),
        ("ratchet r.json --update --baseline=%", "package.json", '{"rows": []}'),
        ("lint --report=r.json --update --known-findings=%", "waivers.csv", "op,reason\nAdd,no\n"),
        (
            "lint --report=r.json --update --known-findings=%",
            "known.csv",
            "kind,backend,domain,op,subject,ticket\ngap,cpu,,Add,opset 7,12\n",
        ),
        (
            "lint --report=r.json --update --known-findings=%",
            "known.csv",
            "kind,backend,domain,op,subject\n# Ask Ana first.\ngap,cpu,,Add,opset 7\n",
        ),
        ("badges r.json --output-dir=img", "img/gpu.svg", "<svg />"),
        *(
            ("observe --declared=ops.txt --output-dir=out", f"out/{name}", text)
            for name, text in (
                ("coverage.md", "# Our plan"),
                ("coverage.html", "<!doctype html>\n<title>Line coverage</title>"),
                ("coverage.json", '{"meta": {}, "files": {}}'),
                ("results/events.json", '{"id": {"started": {}}}'),
                ("results/testlogs/t/test.xml", "<testsuites/>"),
                ("results/testlogs", "a file"),
            )
        ),
    ],
)
def test_a_file_of_the_users_is_left_whole(opcov, command, name, text):
    opcov.write(name, text)
    refuses(opcov, name, *command.replace("%", name).split())


def test_a_readme_is_no_copy_though_its_region_is_a_whole_page(opcov):
    opcov.write("README.md", f"# Us\n\n{REGION}\nOur prose.\n")
    opcov.ok("fresh", "old.json", "--region=README.md", "--update")
    opcov.write("opcov.toml", '[report]\nchecked_in = "README.md"\n[[declared]]\nsrcs = "ops.txt"')
    refuses(opcov, "README.md", "fresh", "--update")


def test_a_link_does_not_lead_round_the_rule(opcov):
    pathlib.Path("baseline.json").symlink_to("ops.txt")
    refuses(opcov, "baseline.json", "ratchet", "r.json", "--baseline=baseline.json", "--update")


@pytest.mark.parametrize(
    ("extension", "layout"),
    [*((name, "matrix") for name in FORMATS), *(("md", name) for name in LAYOUTS[1:])],
)
def test_every_copy_that_opcov_wrote_is_replaced(opcov, extension, layout):
    copy = pathlib.Path(f"copy.{extension}")
    opcov.ok("render", "old.json", f"--layout={layout}", "--output", copy)
    if extension != "pb":
        copy.write_bytes(b"\xef\xbb\xbf" + copy.read_bytes().replace(b"\n", b"\r\n"))
    assert opcov.ok("fresh", "r.json", "--file", copy, "--update") == f"Wrote {copy}.\n"


@pytest.mark.parametrize("change", [b"%", b"<<<<<<< ours\n%=======\n%>>>>>>> theirs\n", b"\n"])
def test_a_baseline_that_is_old_or_in_conflict_or_blank_is_replaced(opcov, change):
    opcov.write("b.json", change.replace(b"%", (V1 / "baseline.json").read_bytes()))
    opcov.ok("ratchet", "r.json", "--baseline=b.json", "--update")
    assert "no change" in opcov.ok("ratchet", "r.json", "--baseline=b.json")


def test_badges_are_replaced(opcov):
    for report in ("old.json", "r.json"):
        opcov.ok("badges", report, "--output-dir=img")
    assert "100.0%" in pathlib.Path("img/cpu.svg").read_text()


def test_output_replaces_what_it_names(opcov):
    opcov.ok("render", "r.json", "--output", opcov.write("README.md", "Our prose."))
    assert "Mul" in pathlib.Path("README.md").read_text("utf-8")


def test_a_dump_replaces_and_removes_only_its_own_files(opcov):
    dump = "dump", "toy", "--plugin", opcov.write("toy_dump.py", PLUGIN), "--output-dir=out"
    for name in ("package/a", "package/b", "out/models/mine"):
        opcov.write(name, "1")
    opcov.ok(*dump)
    pathlib.Path("package/b").unlink()
    opcov.write("package/a", "2")
    opcov.ok(*dump)
    found = {path.name: path.read_text() for path in pathlib.Path("out/models").iterdir()}
    assert found == {"a": "2", "mine": "1"}

    opcov.write("out/models/a", "edited")
    refuses(opcov, "out/models/a", *dump)


def test_reduce_replaces_its_own_files_and_no_sources(opcov):
    entry = "BuildKernelCreateInfo<ONNX_OPERATOR_KERNEL_CLASS_NAME(kCpu, kOnnxDomain, 7, %s)>,\n"
    table = "BuildKernelCreateInfoFn table[] = {\nBuildKernelCreateInfo<void>,\n"
    opcov.write("k.cc", table + entry % "Add" + entry % "Mul" + "};\n")
    reduce = "reduce", "--kernels=k.cc", "--config=ops.config"
    for op in ("Add", "Mul"):
        opcov.write("ops.config", f"ai.onnx;7;{op}\n")
        opcov.ok(*reduce, "--output-dir=out")
        assert f"\n{entry % op}" in pathlib.Path("out/k.cc").read_text()
    opcov.write("fork/k.cc", "// Our fork.\n")
    refuses(opcov, "fork/k.cc", *reduce, "--output-dir=fork")
    refuses(opcov, "k.cc", *reduce, "--output-dir=.")
    opcov.ok(*reduce, "--output=k.cc")


@pytest.mark.parametrize(
    "command",
    [
        "report --declared=ops.txt --output=cov.xlsx",
        "render r.json --output=o.rst",
        "history old.json r.json --output=h.pb",
        "diff old.json r.json --output=d.json",
        "lint --report=r.json --output=findings.csv",
        "check m.onnx --report=r.json --output=required.config",
        "fresh r.json --update --file=ops.pdf",
    ],
)
def test_an_extension_of_another_format_is_refused(opcov, command):
    opcov.write("m.onnx", "")
    before = everything()
    assert f"writes no .{command.rpartition('.')[2]} files" in opcov.error(*command.split())
    assert everything() == before


@pytest.mark.parametrize(
    ("flags", "start"),
    [("o.htm", "<!doctype"), ("o.HTML", "<!doctype"), ("o", "# "), ("o.rst --format=md", "# ")],
)
def test_the_format_of_an_output(opcov, flags, start):
    opcov.ok("render", "r.json", "--output", *flags.split())
    assert pathlib.Path(flags.split()[0]).read_text("utf-8").startswith(start)
