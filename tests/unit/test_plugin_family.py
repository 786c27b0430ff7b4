"""A user's plug-in that states a whole `Family`, and so does all that opcov's own do."""

import pathlib

import pytest

from opcov.inputs import plugins
from opcov.inputs.registry import Registry, built_in

# A `.toy` file registers ops by their lines in a `.names` file. A `.net` model lists its ops.
TOY = """
import os
from opcov.plugin import library
from opcov.plugin.probes import Prober
from opcov.plugin import Conventions, Facts, Family, Format, Op, OpKey, Option, Reducer
from opcov.plugin.check import Installed, Model, ModelRules, Use

KEEP = Option("keep", "More lines to keep.", ())

def defer(source, options):
    data = f"{source.path.suffix} {source.text()}".encode()
    return Facts(deferred=[{"linker": "toy", "data": data}])

def link(facts, data, settings):
    names, numbers = (each.decode().split()[1:] for each in data)
    for number in numbers:
        facts.registrations.add(op=Op(name=names[int(number)]), backend="tpu")
    facts.backends_read.append("tpu")

def read_record(source, options):
    uses = [{"op": {"name": name}} for name in source.text().split()]
    return Facts(records=[{"name": source.path.stem, "file": source.name, "uses": uses}])

def read_model(source, declarations):
    names = enumerate(source.text().split())
    return Model({Use(OpKey("", name), 1, (), ()): [place] for place, name in names})

def load(path):
    return {"fine": lambda: "", "odd": lambda: "it is odd", "fatal": os.abort}[path.stem]()

def reduce(asked):
    kept = {*asked.config.text().split(), *asked.options[KEEP]}
    return [" ".join(w for w in k.text().split() if w in kept).encode() for k in asked.kernels]

FILES = {"declared": ("o.txt", b"Add\\nMul"), "kernels": ("k.csv", b"op,backend\\nMul,tpu")}
NET = Format("net", ["records"], [".net"], read_record)
FAMILY = Family(
    formats=[Format("toy", ["kernels"], [".toy", ".names"], defer), NET],
    devices=["tpu"],
    linkers={"toy": link},
    models={NET: lambda: ModelRules(Conventions(), read_model, "layer {}".format)},
    installed={NET: lambda: Installed("toy 1.0", FILES, "tpu", None, ("toy", "tpu"), load)},
    probers={"toy": Prober("backend", [], lambda target: library("absent", "absent", "toy"))},
    listings={"count": lambda judged: f"{sum(len(each.verdicts) for each in judged)} ops"},
    dumps={"toy": {"ops.txt": lambda: [("ops.txt", b"Add")]}},
    reducer=Reducer(reduce, [KEEP]),
)
"""
INPUTS = "--plugin=toy", "--declared=ops.txt", "--kernels=a.names", "--kernels=a.toy"


@pytest.fixture(autouse=True)
def files(opcov):
    opcov.write("toy.py", TOY)
    opcov.write("ops.txt", "Add\nMul")
    opcov.write("a.names", "Mul Add")
    opcov.write("a.toy", "1")
    opcov.write("models/m.net", "Add Mul")


def test_its_linker_joins_what_two_files_say(opcov):
    states = {key: cell["state"] for key, cell in opcov.cells(*INPUTS).items()}
    assert states == {("Add", "tpu"): "registered", ("Mul", "tpu"): "missing"}


def test_its_models_are_checked_against_a_report(opcov):
    opcov.ok("report", *INPUTS, "--output=r.json")
    check = "check", "models", "--plugin=toy", "--report=r.json"
    ended = opcov(*check)
    assert ended.code == 1
    assert "blocked: Mul at opset 1: no kernel\n    layer 1\n" in ended.out
    assert opcov.ok(*check, "--format=count") == "2 ops"
    assert "Did you mean count?" in opcov.error(*check, "--format=cout")


def test_a_project_names_it_for_check_too(opcov):
    inputs = '[[declared]]\nsrcs = ["ops.txt"]\n[[kernels]]\nsrcs = ["a.*"]\n'
    opcov.write("opcov.toml", f'plugins = ["toy"]\n{inputs}')
    assert "on tpu: will run" in opcov.ok("check", opcov.write("add.net", "Add"))


def test_its_installed_runtime_judges_where_there_is_no_report(opcov):
    ended = opcov("check", "models", "--plugin=toy")
    assert "Judging by the installed toy 1.0" in ended.err
    assert "blocked: Add at opset 1: no kernel" in ended.out


def test_with_no_probes_the_runtime_still_loads_each_model_in_a_worker(opcov, caplog):
    models = [opcov.write(f"{name}.net", "Mul") for name in ("fatal", "odd", "fine")]
    fatal, odd, fine = opcov("check", "--plugin=toy", *models).out.split(".net on tpu: ")[1:]
    assert "No probe ran" in caplog.text and "pip install absent" in caplog.text
    assert fatal.startswith("will not run\n  blocked: the runtime does not load it: crash")
    assert odd.startswith("will not run\n  blocked: the runtime does not load it: it is odd")
    assert fine.startswith("will run\n  caveat: this rests on registrations")


def test_its_dump(opcov):
    opcov.ok("dump", "toy", "--plugin=toy", "--output-dir=out")
    assert pathlib.Path("out/ops.txt").read_text() == "Add"
    assert "no package toy" in opcov.error("dump", "toy", "--output-dir=out")


def test_its_reducer_and_that_one_s_options(opcov):
    opcov.write("k.toy", "0 1 2")
    reduce = "reduce", "--plugin=toy", "--config=a.toy", "--kernels=k.toy", "--output=out.toy"
    opcov.ok(*reduce, "--option=keep=2")
    assert pathlib.Path("out.toy").read_text() == "1 2"
    assert "Did you mean keep?" in opcov.error(*reduce, "--option=kep=2")


def test_its_devices_follow_those_of_the_families():
    assert built_in().devices[:2] == ("cpu", "cuda")
    assert {"mps", "xpu", "npu"} < set(built_in().devices)
    registry = Registry(plugins.load([("toy", pathlib.Path())]))
    assert registry.devices == (*built_in().devices, "tpu")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("names[int(number)]", "names[9]", "failed at toy.py:17 with IndexError"),
        ('{"toy": link}', '["toy"]', "its `linkers` is not a dict"),
        ('devices=["tpu"]', 'devices="tpu"', "its `devices` is not a list of `str`"),
        ("defer), NET]", "defer)]", "one of its `models` is not among its formats"),
        ("devices=", "device=", "unexpected keyword argument 'device'"),
    ],
)
def test_its_mistakes_are_named_with_no_traceback(opcov, old, new, words):
    opcov.write("toy.py", TOY.replace(old, new))
    assert words in opcov.error("report", *INPUTS)
