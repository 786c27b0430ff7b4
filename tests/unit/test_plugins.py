"""A user's module that adds a format."""

import pytest

from tests.unit.samples import model

PLUGIN = """
from opcov.plugin import Facts, Format, Op, Option

WORDS = Option("words", "Some words.", ())

def read(source, options):
    facts = Facts()
    for name in [*source.text().split(), *options[WORDS]]:
        facts.registrations.add(op=Op(name=name))
    return facts

FORMATS = [Format("mine", ["kernels"], [".ops"], read, options=[WORDS])]
"""

OF_TESTS = """
from opcov.plugin import Conventions, Facts, Format, Result

def read(source, options):
    name = "suite one/add: small"
    if options.role == "tests":
        return Facts(tests=[{"label": name, "keys": {"op": "toy:Add"}}])
    return Facts(
        results=[Result(label=name, outcome=Result.FAILED)],
        conventions=[Conventions(families=["toy"], default_domain="toy")],
    )

FORMATS = [Format("mine", ["tests", "results"], [".run"], read)]
"""


@pytest.fixture
def flags(opcov):
    opcov.write("mine.py", PLUGIN)
    return "--plugin=mine", "--kernels=cpu=" + opcov.write("k.ops", "Add")


def ops(found):
    return [op for op, _ in found]


def test_only_what_is_named_is_loaded(opcov, flags):
    assert ops(opcov.cells(*flags)) == ["Add"]
    assert "tells the format" in opcov.error("report", flags[1])


@pytest.mark.parametrize("options", [["words=Mul", "kernels.words=Neg"], ['words=["Mul", "Neg"]']])
def test_its_options_are_given_by_name(opcov, flags, options):
    assert ops(opcov.cells(*flags, *(f"--option={each}" for each in options))) == [
        "Add",
        "Mul",
        "Neg",
    ]
    assert "Did you mean words?" in opcov.error("report", *flags, "--option=word=Mul")


def test_a_project_finds_it_beside_itself_and_can_spell_its_options_as_a_rule_does(opcov):
    opcov.write("p/helper.py", PLUGIN)
    opcov.write("p/mine.py", "from helper import FORMATS")
    opcov.write("p/k.ops", "Add")
    text = 'plugins = ["mine"]\n[[kernels]]\nsrcs = ["*.ops"]\nbackend = "x"\n'
    opcov.write("p/opcov.toml", text + 'options = {words = ["Mul"]}')
    assert ops(opcov.cells("--project=p/opcov.toml")) == ["Add", "Mul"]


def test_the_options_of_every_role_apply_to_it(opcov, flags):
    opcov.write("k.ops", "OP_add OP_END")
    more = "--strip-prefix=OP_", "--exclude-op=END", "--names=loose"
    found = opcov.cells(*flags, *more, "--declared", opcov.write("o.txt", "Add"))
    assert [(op, cell["state"]) for (op, _), cell in found.items()] == [("Add", "registered")]


def test_it_shares_an_extension_by_recognizing_its_files(opcov, flags):
    recognizes = 'read, lambda source, options: not source.text().startswith("op"), options='
    opcov.write("mine.py", PLUGIN.replace('".ops"', '".csv"').replace("read, options=", recognizes))
    files = opcov.write("k/a.csv", "Add"), opcov.write("k/b.csv", "op\nMul")
    for paths in (files, ["k"]):
        assert ops(opcov.cells(flags[0], *(f"--kernels=cpu={each}" for each in paths))) == [
            "Add",
            "Mul",
        ]


def test_its_tests_have_any_names_and_its_conventions_apply(opcov):
    opcov.write("mine.py", OF_TESTS)
    inputs = "--plugin=mine.py", "--passing=cpu=" + opcov.write("a.run", ""), "--results=a.run"
    assert opcov.cells(*inputs)["Add", "cpu"]["state"] == "failing"
    assert "suite one/add: small is in a passing suite" in opcov("lint", *inputs).out
    assert "| Add | cpu |" in diff_with_nothing(opcov, inputs)


def diff_with_nothing(opcov, inputs):
    opcov.ok("report", *inputs, "--output=new.json")
    opcov.ok("report", "--declared", opcov.write("o.txt", "Mul"), "--output=old.json")
    return opcov("diff", "old.json", "new.json").out


def test_a_preset_of_macros(opcov):
    presets = {"macros": {"toy": {"macros": ["K(op) backend=toy"]}}}
    opcov.write("mine.py", f"FORMATS = []\nPRESETS = {presets}")
    assert list(
        opcov.cells("--plugin=mine", "--macro=toy", "--kernels", opcov.write("k.cc", "K(Add)"))
    ) == [("Add", "toy")]


def test_records_of_its_own_stand_beside_models(opcov):
    text = PLUGIN.replace(
        "registrations.add(op=Op(name=name))", "records.add().uses.add(op=Op(name=name))"
    )
    opcov.write("mine.py", text.replace('"kernels"', '"records"'))
    opcov.write("m/a.ops", "Neg")
    opcov.write("m/b.onnx", model("Add"))
    assert ops(opcov.cells("--plugin=mine", "--records=m")) == ["Add", "Neg"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("FORMATS =", "formats =", "no list FORMATS"),
        ("FORMATS =", "PRESETS = [1]; FORMATS =", "`presets` is not a dict"),
        ("FORMATS =", "PRESETS = {'macros': {'t': ['T(op)']}}; FORMATS =", "the preset t is not"),
        ("FORMATS =", "UNSUPPORTED = [1]; FORMATS =", "`unsupported` is not a list"),
        ("FORMATS =", "raise SystemExit(0); FORMATS =", "SystemExit"),
        ("FORMATS =", "PRESETS = {'macros': {'t': {'macros': [], 'x': 1}}}; FORMATS =", "key x"),
        ("options=[WORDS]", "options=['words']", "not a list of `Option`"),
        ("def read", "dfe read", "SyntaxError"),
        ("from opcov.plugin", "from opcov.plugins", "failed at mine.py:2 with ModuleNotFoundError"),
        ("facts = Facts()", "{}[3]", "k.ops: the plug-in failed at mine.py:7 with KeyError"),
        ("facts = Facts()", 'raise source.error(4, "bad", "Mend it.")', "k.ops:4: bad\n  Mend it."),
        ("return facts", "return [facts]", "returned list"),
        ("Op(name=name)", "Op()", "an op with no name"),
        ('["kernels"]', '["kernel"]', "Did you mean kernels?"),
        ('["kernels"]', '"kernels"', "has a string for its roles"),
        ('".ops"', '"ops"', "has the suffix 'ops'"),
        ('"mine"', '"table"', "not the only one of that name"),
        ('"words"', '"domain"', "another kind of value"),
    ],
)
def test_its_mistakes_are_named_with_no_traceback(opcov, flags, old, new, words):
    opcov.write("mine.py", PLUGIN.replace(old, new))
    assert words in opcov.error("report", *flags)


def test_one_that_is_not_there(opcov, flags):
    assert "no such module is installed" in opcov.error("report", "--plugin=absent", flags[1])
    assert "absent.py: cannot read the file" in opcov.error(
        "report", "--plugin=absent.py", flags[1]
    )
