"""opcov.toml, and the leaving out of paths."""

import json
import os
import pathlib

import pytest

from opcov.inputs import globs
from tests.unit.samples import junit, model

PROJECT = """
[report]
title = "Toy"
backends = {b = "Second", a = "First"}
baseline = "baseline.json"
checked_in = ["ops.md"]
minimum_registered = {a = 50}

[[declared]]
srcs = ["ops.txt"]

[[kernels]]
srcs = ["src/**/*.cc"]
exclude = ["src/vendor/**"]
backend = "a"
macros = ["A(op)"]

[[kernels]]
srcs = ["src"]
backend = "b"
macros = ["B(op)"]
builtin = ["Neg"]
"""


@pytest.fixture(autouse=True)
def _files(opcov):
    opcov.write("p/opcov.toml", PROJECT)
    opcov.write("p/ops.txt", "Add\nMul\nNeg\nSub\n")
    opcov.write("p/src/a.cc", "A(Add); B(Mul);")
    opcov.write("p/src/deep/b.cc", "A(Sub);")
    opcov.write("p/src/deep/none.cc", "int x;")
    opcov.write("p/src/vendor/c.cc", "A(Mul);")


def registered(found):
    return sorted(
        f"{op} {backend}" for (op, backend), c in found.items() if c["state"] == "registered"
    )


def test_each_input_has_options_of_its_own(opcov, caplog):
    assert registered(opcov.cells("--project=p/opcov.toml")) == ["Add a", "Mul b", "Neg b", "Sub a"]
    assert not caplog.text


def test_the_report_is_the_same_from_any_folder(opcov):
    outside = opcov.ok(
        "report", "--project", pathlib.Path("p/opcov.toml").absolute(), "--format=json"
    )
    os.chdir("p")
    assert opcov.ok("report", "--format=json") == outside
    assert [each["name"] for each in json.loads(outside)["backends"]] == ["b", "a"]


def test_flags_add_inputs_and_defaults_and_replace_settings(opcov):
    os.chdir("p")
    more = "--kernels=c=" + opcov.write("k.csv", "op\nadd\n")
    assert list(opcov.cells(more)) == [("add", "c")]
    assert "Add c" in registered(opcov.cells(more, "--project=opcov.toml", "--names=loose"))
    assert "Sub a" not in registered(opcov.cells("--option=kernels.exclude_ops=Sub"))
    assert opcov.ok("report", "--title=Mine").startswith("# Mine\n")


def test_the_other_commands_read_it_too(opcov):
    os.chdir("p")
    assert opcov.ok("lint") == ""
    assert (
        opcov("check", opcov.write("m.onnx", model("Mul"))).out.splitlines()[0]
        == "m.onnx on b: will run"
    )
    assert "a: 50.00% registered (2 of 4) meets" in opcov.ok("minimum")
    opcov.ok("badges", "--output-dir=badges")
    assert sorted(path.name for path in pathlib.Path("badges").iterdir()) == ["a.svg", "b.svg"]
    for command in ("fresh", "ratchet"):
        opcov.ok(command, "--update")
        opcov.ok(command)
    opcov.write("src/deep/b.cc", "")
    assert [opcov(command).code for command in ("fresh", "ratchet", "minimum")] == [1, 1, 1]


def test_fail_on(opcov):
    opcov.write("p/opcov.toml", PROJECT.replace('title = "Toy"', 'fail_on = ["leftover"]'))
    opcov.write("p/src/more.cc", "A(Gelu);")
    assert [opcov(each, "--project=p/opcov.toml").code for each in ("report", "lint")] == [1, 1]


def test_a_glob_that_spells_an_extension_reads_such_files(opcov):
    opcov.write("p/src/ops.td", "A(Neg)")
    opcov.write("p/opcov.toml", PROJECT.replace('"src/**/*.cc"', '"src/*.td", "src/*.cc"'))
    assert registered(opcov.cells("--project=p/opcov.toml")) == ["Add a", "Mul b", "Neg a", "Neg b"]


def test_a_star_stays_within_a_folder_and_a_table_that_a_glob_spells_is_read(opcov):
    opcov.write("p/k.csv", "op\nNeg")
    opcov.write(
        "p/opcov.toml",
        PROJECT.replace('"src/**/*.cc"', '"src/*", "*.csv"').replace(
            'exclude = ["src/vendor/**"]', ""
        ),
    )
    assert registered(opcov.cells("--project=p/opcov.toml")) == ["Add a", "Mul b", "Neg a", "Neg b"]


def test_two_inputs_that_read_one_file_keep_their_own_options_and_accounts(opcov):
    opcov.write("p/src/a.cc", "A(Add); A(mul); B(add); B(Sub, unread);")
    opcov.write(
        "p/opcov.toml", PROJECT.replace('builtin = ["Neg"]', 'builtin = ["neg"]\nnames = "loose"')
    )
    found = opcov.cells("--project=p/opcov.toml")
    assert registered(found) == ["Add a", "Add b", "Neg b", "Sub a", "mul a"]
    assert [found["Neg", "a"]["state"], found["Mul", "b"]["state"]] == ["missing", "unknown"]
    accounts = json.loads(opcov.ok("report", "--project=p/opcov.toml", "--format=json"))["accounts"]
    assert {
        a["input"]: (a["landed"], a["read"]) for a in accounts if a["unit"] == "registration"
    } == {"src/**/*.cc": (2, 3), "src": (2, 3)}


def test_an_input_that_is_excluded_whole_is_named(opcov, caplog):
    opcov.write("test_results.xml", junit(failed=["a__op__Add"]))
    opcov.ok("report", "--declared=p/ops.txt", "--results=a=test_results.xml", "--exclude=test_*")
    assert "test_results.xml: 1 of 1 files were excluded, which is all of them" in caplog.text


def test_it_can_be_saved_on_windows(opcov):
    clean = opcov.ok("report", "--project=p/opcov.toml")
    opcov.write("p/opcov.toml", "\ufeff" + PROJECT.replace("\n", "\r\n"))
    assert opcov.ok("report", "--project=p/opcov.toml") == clean


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('macros = ["B', 'macro = ["B', ":21: 'macro' is not a key of [kernels]\n  Did you mean"),
        ("[[declared]]", "[[declarations]]", ":9: 'declarations' is not a table or key"),
        ("title", "titel", ":3: 'titel' is not a key of [report]\n  Did you mean title?"),
        ('backend = "a"', "backend = a", ":15: this is not valid TOML"),
        ('backend = "a"', "backend = 3", ":15: cannot use `backend`: '3' must be a string"),
        ('backend = "a"', 'names = "lose"', ":15: cannot use `names`: 'lose' is not one of"),
        ('backend = "a"', 'pattern = "("', ":15: cannot use `pattern`: '(' is not a valid regex"),
        ('backend = "a"', 'format = "macros"', "'macros' for kernels\n  Did you mean macro?"),
        ('backend = "b"\n', "", ":21: nothing says whose ops are `builtin`"),
        ('srcs = ["ops.txt"]', "", ":9: this [[declared]] has nothing to read"),
        ('"ops.txt"', '""', ":10: cannot use `srcs`: one of its strings is empty"),
        ('"ops.txt"', '"a\\u0000"', ":10: cannot use `srcs`: 'a\\x00' holds a NUL"),
        ('backend = "a"', 'defines = ["=1"]', ":15: cannot use `defines`: '=1' does not start"),
        ('"ops.txt"', '"ops.text"', "p/ops.text: cannot read the file"),
        ("**/*.cc", "deep/*.cpp", "the glob p/src/deep/*.cpp matches no file"),
        ("{a = 50}", "{a = 150}", ":7: cannot use `minimum_registered`"),
        ('title = "Toy"', "opset = 0", ":3: cannot use `opset`: opsets start at 1"),
        ('title = "Toy"', 'fail_on = ["gaps"]', ":3: cannot use `fail_on`"),
        ('title = "Toy"', "x = " + "[" * 5000, "this is not valid TOML"),
        ('title = "Toy"', "a." * 500 + "b = 1", "past the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_gets_its_line_and_a_remedy(opcov, old, new, words):
    opcov.write("p/opcov.toml", PROJECT.replace(old, new))
    assert words in opcov.error("report", "--project=p/opcov.toml")


def test_with_no_inputs_and_no_project(opcov):
    assert "no ./opcov.toml" in opcov.error("report")


@pytest.mark.parametrize(
    ("flag", "name", "good", "bad"),
    [
        ("--declared=", "ops.txt", "Add", "a b"),
        ("--kernels=cpu=", "k.csv", "op\nAdd", "op,start\nAdd,x"),
        ("--records=", "m.onnx", model("Add"), "x"),
        ("--results=cpu=", "test.xml", junit(["Add"]), "<"),
        ("--passing=cpu=", "t.txt", "//t:Add", "a b"),
    ],
)
@pytest.mark.parametrize("glob", ["old", "d/old/", "./d/old/**", "**/old/*.*", "o?d"])
def test_any_search_can_leave_a_path_out(opcov, caplog, flag, name, good, bad, glob):
    opcov.write(f"d/{name}", good)
    opcov.write(f"d/old/{name}", bad)
    opcov.error("report", flag + "d")
    assert "Add" in opcov.ok("report", flag + "d", "--exclude", glob)
    assert not caplog.text


def test_the_folders_above_a_far_tree_are_not_matched(opcov, caplog):
    opcov.write("test/tree/a.csv", "op\nAdd")
    opcov.write("test/tree/test/b.csv", "op\nMul")
    os.chdir("p")
    assert list(opcov.cells("--kernels=x=../test/tree", "--exclude=test", "--exclude=tset")) == [
        ("Add", "x")
    ]
    assert "matched nothing: --exclude tset." in caplog.text


@pytest.mark.parametrize(
    ("glob", "path", "expected"),
    [
        ("*.cc", "a.cc", True),
        ("*.cc", "d/a.cc", False),
        ("**/*.cc", "a.cc", True),
        ("d/**/x/*.cc", "d/e/f/x/a.cc", True),
        ("d/*", "d/e/a.cc", True),
        ("d/*.cc", "dd/a.cc", False),
        ("d\\*.cc", "d/a.cc", True),
        ("**/" * 50 + "b", "a/" * 50 + "c", False),
    ],
)
def test_globs(glob, path, expected):
    assert globs.matches(glob, path) == expected


def test_results_alone_beside_a_project_get_a_warning(opcov, caplog):
    opcov.write("opcov.toml", '[[declared]]\nsrcs = ["ops.txt"]\n')
    opcov.write("ops.txt", "Abs\n")
    results = "--results=x=" + opcov.write("r.csv", "op,outcome\nAbs,pass\n")
    opcov.ok("report", results, "--project=opcov.toml")
    assert not caplog.text
    opcov.ok("report", results)
    assert "opcov.toml: it is not read" in caplog.text


def test_a_flag_for_an_axis_replaces_the_projects_value_for_it(opcov):
    opcov.write("r.csv", "op,layout,memory,result\nAdd,tile,L1,pass\n")
    opcov.write(
        "opcov.toml",
        '[report]\naxes = {Layout = "row", memory = "L1"}\n'
        '[[results]]\nsrcs = "r.csv"\nbackend = "npu"\n',
    )
    report = json.loads(opcov.ok("report", "--axis=LAYOUT=tile", "--format=json"))
    assert report["settings"]["axes"] == {"layout": "tile", "memory": "L1"}
    assert "needs a name and a value" in opcov.error("report", "--axis=layout")
