"""A checkout of ONNX Runtime as one input, through the commands that use its report."""

import json
import pathlib

import pytest

from tests.unit.kernel_tables import entry, schemas, table
from tests.unit.onnx_models import model, node
from tests.unit.ort_sources import CAST, DEFS, LOOP, RANGE, definition, kernels, report, tensor

WHOLE = "--preset=onnxruntime", "--declared=src"
NORM = entry("LayerNormalization", 1, 16), entry("LayerNormalization", 17)


def provider(opcov, *entries, then="", name="Cpu"):
    opcov.write(
        f"src/{name.lower()}_execution_provider.cc",
        f"Status RegisterAll(KernelRegistry& r) {{\n{table(*entries)}{LOOP}\n{then}\n}}\n",
    )


@pytest.fixture
def tree(opcov):
    opcov.write("src/defs.cc", DEFS + RANGE)
    opcov.write("src/ThirdPartyNotices.txt", "THIRD PARTY SOFTWARE NOTICES\n")
    opcov.write("src/requirements.txt", "numpy\n")
    opcov.write("src/package.json", "{}")
    opcov.write("src/kernels.cc", definition("Abs", {"T": tensor("float")}, 6))
    provider(opcov, entry("Abs", 6), *NORM, entry("MatMulNBits", domain="kMSDomain"))
    return opcov.write("onnx.h", schemas(Abs=[6], LayerNormalization=[17], Sub=[7]))


def declared(opcov, *flags):
    rows = report(opcov, *flags)["rows"]
    return {row["op"]["name"] for row in rows if row["kind"] == "DECLARED"}


OWN = {"MatMulNBits", "MaxPool", "Range"}


@pytest.mark.parametrize("place", ["onnx.h", "src/external/onnx.h"])
def test_its_other_files_are_not_declarations(opcov, caplog, tree, place):
    opcov.write(place, pathlib.Path(tree).read_bytes())
    flags = *WHOLE, *[f"--declared={tree}"] * (place == tree)
    assert declared(opcov, *flags) == OWN | {"Abs", "Affine", "LayerNormalization", "Sub"}
    assert "package.json" not in caplog.text


def test_its_few_ops_in_onnxs_domain_do_not_pass_for_all(opcov, caplog, tree):
    assert declared(opcov, *WHOLE) == OWN
    ended = opcov("lint", "--kernels=src", *WHOLE)
    assert (ended.code, ended.out) == (0, "")
    assert "ONNX's own ops are not declared" in caplog.text


def test_a_tag_is_marked_as_not_all_the_types(opcov):
    provider(opcov, entry("Abs", types=["float"]), entry("Neg", types=["int32_t"]))
    opcov.write("src/abs.cc", definition("Abs", {"T": tensor("float")}, tag="float"))
    rows = report(opcov)["rows"]
    assert [row["cells"][0].get("types_unknown") for row in rows] == [None, True]
    cells = opcov.cells("--kernels=src").values()
    assert [(each["types"], each["notes"], each["types_unknown"]) for each in cells] == [
        ("tensor(float)", "", ""),
        ("int32_t", "", "no definition was read"),
    ]


def check(opcov, content, *flags):
    opcov.ok("report", "--kernels=src", *flags, "--output=r.json")
    ended = opcov("check", opcov.write("m.onnx", content), "--report=r.json", "--format=json")
    [found] = json.loads(ended.out)
    return found["verdict"]


@pytest.mark.parametrize(("element", "verdict"), [("float", "will run"), ("int8", "will not run")])
def test_check_goes_by_the_schemas_found_with_the_kernels(opcov, tree, element, verdict):
    kernel = definition("MatMulNBits", {"T": tensor("float")})
    opcov.write("src/matmul.cc", kernel.replace("kOnnxDomain", "kMSDomain"))
    own = node("com.microsoft:MatMulNBits")
    content = model(own, inputs=f"x:{element}", opset=1, domains=["com.microsoft"])
    assert check(opcov, content, f"--declared={tree}") == verdict


@pytest.mark.parametrize(
    ("then", "verdict"),
    [("", "will not run"), ("RegisterCpuContribKernels(r);", "cannot tell")],
)
def test_contrib_kernels_that_were_not_read_may_have_an_op_early(opcov, then, verdict):
    provider(opcov, entry("LayerNormalization", 17), then=then)
    header = opcov.write("onnx.h", schemas(LayerNormalization=[17]))
    assert check(opcov, model(node("LayerNormalization")), f"--declared={header}") == verdict


def test_with_no_schema_widening_does_not_hide_a_mix_of_types(opcov):
    provider(opcov, entry("Cast", 13), entry("Concat", 13))
    opcov.write("src/concat.cc", definition("Concat", {"T": tensor("float")}, 13))
    header = opcov.write("onnx.h", schemas(Cast=[13], Concat=[13]))
    for other, verdict in (("float16", "will run"), ("float", "cannot tell")):
        content = model(node("Concat", "x w"), inputs=f"x:float16 w:{other}", outputs="y:float16")
        assert check(opcov, content, f"--declared={header}") == verdict


@pytest.fixture
def prefixed(opcov):
    provider(opcov, entry("MyAbs", provider="Gpu"), then="r.Register(CreateCast(25));", name="Gpu")
    abs_ = definition("MyAbs", {"T": tensor("bool")}, provider="Gpu")
    opcov.write("src/kernels.cc", CAST.replace('"Cast"', '"MyCast"') + abs_)


def test_a_prefix_comes_off_entries_definitions_and_built_kernels(opcov, prefixed):
    assert kernels(opcov, "--strip-prefix=My") == ["gpu Abs 1+ T=bool", "gpu Cast 25+ T=float"]


@pytest.mark.parametrize("staged", [False, True])
def test_excluding_a_built_kernel_is_a_match(opcov, caplog, prefixed, staged):
    flags = "--kernels=src", "--exclude-op=*Cast", "--exclude-op=Absent"
    if staged:
        opcov.ok("extract", *flags, "--output=f.pb")
        assert caplog.text == ""
        flags = ("--facts=f.pb",)
    ended = opcov("report", *flags, "--format=json")
    whole = json.loads(ended.out)
    assert [row["op"]["name"] for row in whole["rows"]] == ["MyAbs"]
    assert ("Absent" in caplog.text, "*Cast" in caplog.text) == (True, False)
    [account] = (each for each in whole["accounts"] if each["unit"] == "registration")
    assert (account["read"], account["landed"]) == (2, 1)


def test_its_own_schemas_can_be_excluded(opcov, tree):
    assert "Range" not in declared(opcov, *WHOLE, "--exclude-op=com.microsoft:Range")


def test_a_file_gets_few_warnings_and_the_report_has_all(opcov, caplog):
    provider(opcov, entry("Abs"), then="\n".join(f"r.Register(Make{n}());" for n in range(20)))
    ended = opcov("report", "--kernels=src", "--format=json")
    assert caplog.text.count("cannot tell what this registers") == 5
    assert "15 more like these" in caplog.text
    assert "Make19" in ended.out


@pytest.mark.parametrize(
    ("then", "state"),
    [("AddCasts(r, 25);", "unknown"), ("for (auto& each : table) Add(r, each());", "missing")],
)
def test_a_registry_that_is_handed_to_unread_code_of_any_name(opcov, then, state):
    opcov.write("k.cc", f"void Fill(KernelRegistry& r) {{\n{table(entry('Abs'))}{then}\n}}\n")
    cells = opcov.cells("--kernels=k.cc", "--declared", opcov.write("ops.txt", "Abs\nCast\n"))
    assert cells["Cast", "cpu"]["state"] == state


def test_a_finding_names_a_domain_that_is_not_the_default(opcov):
    provider(opcov, entry("Conv", 1, 10), entry("Conv", 1, 10, domain="kMSInternalNHWCDomain"))
    lines = opcov("lint", "--kernels=src").out.splitlines()
    assert ["(in com.ms.internal.nhwc)" in line for line in sorted(lines)] == [False, True]


def test_a_truth_value_is_no_version(opcov, caplog):
    provider(opcov, entry("Abs"), then="r.Register(CreateCast(1 == 1));")
    opcov.write("src/cast.cc", CAST + "ONNX_MS_OPERATOR_SET_SCHEMA(Gelu, 1 == 1, OpSchema());")
    assert [row["op"]["name"] for row in report(opcov)["rows"]] == ["Abs"]
    assert "cannot read the schema of Gelu" in caplog.text
    assert "cannot tell what this registers" in caplog.text


TAGS = ("int64_t", "string"), ("string", "float")


def map_kernels(opcov, name, tags, *, defined):
    provider(opcov, *(entry("Map", types=tag) for tag in tags))
    definitions = (
        definition("Map", {"T": tensor(second), "U": tensor(first)}, tag=f"{first}_{second}")
        for first, second in tags
    )
    opcov.write("src/map.cc", "".join(definitions).replace("<string>", "<std::string>") * defined)
    opcov.ok("report", "--kernels=src", f"--output={name}.json")


@pytest.mark.parametrize("was_defined", [False, True])
@pytest.mark.parametrize("is_defined", [False, True])
def test_reading_definitions_or_not_is_no_regression(opcov, was_defined, is_defined):
    map_kernels(opcov, "old", TAGS, defined=was_defined)
    opcov.ok("ratchet", "old.json", "--baseline=base.json", "--update")
    map_kernels(opcov, "new", TAGS, defined=is_defined)
    said = opcov.ok("ratchet", "new.json", "--baseline=base.json")
    assert ("no longer known" in said) == (was_defined and not is_defined)


@pytest.mark.parametrize("is_defined", [False, True])
def test_a_baseline_of_tags_still_sees_a_kernel_go(opcov, is_defined):
    map_kernels(opcov, "old", TAGS, defined=False)
    opcov.ok("ratchet", "old.json", "--baseline=base.json", "--update")
    map_kernels(opcov, "new", TAGS[:1], defined=is_defined)
    ended = opcov("ratchet", "new.json", "--baseline=base.json")
    assert (ended.code, "lost types float |" in ended.out) == (1, True)
