"""Which backend a case is on, and which cases are the same from one run to the next."""

import json

import pytest

from tests.unit.samples import aborted, events, junit, model

BY_NAME = r"--name-pattern=^test_(?P<op>[A-Z][a-z]+)"


def states(opcov, *flags):
    return {key: cell["state"] for key, cell in opcov.cells(*flags).items()}


def table(passed=(), failed=()):
    rows = [f"{name},pass\n" for name in passed] + [f"{name},fail\n" for name in failed]
    return "name,outcome\n" + "".join(rows)


def with_properties(*cases):
    """Each case is its properties, and whether it passed."""
    text = ""
    for keys, passed in cases:
        own = "".join(f'<property name="{key}" value="{value}"/>' for key, value in keys.items())
        failure = "" if passed else "<failure/>"
        text += f'<testcase name="test_op"><properties>{own}</properties>{failure}</testcase>'
    return f"<testsuite>{text}</testsuite>"


def with_columns(*cases):
    rows = [[*cases[0][0], "result"]]
    rows += [[*keys.values(), "pass" if passed else "fail"] for keys, passed in cases]
    return "".join(",".join(f'"{value}"' for value in row) + "\n" for row in rows)


BY_NAMES = pytest.mark.parametrize(("file", "write"), [("r.csv", table), ("r.xml", junit)])
BY_KEYS = pytest.mark.parametrize(
    ("file", "write"), [("r.csv", with_columns), ("r.xml", with_properties)]
)


def diff(opcov, file, old, new, *flags):
    for name, text in (("old.json", old), ("new.json", new)):
        opcov.ok("report", *flags, f"--results=x={opcov.write(file, text)}", f"--output={name}")
    return opcov("diff", "old.json", "new.json")


@BY_NAMES
@pytest.mark.parametrize("unrelated", [[], ["--passing=ort=list.txt"], ["--passing=b=list.txt"]])
def test_an_unrelated_list_moves_no_case(opcov, file, write, unrelated):
    opcov.write("models/test_add/model.onnx", model("Add"))
    opcov.write("list.txt", "s__op__Mul\n")
    opcov.write(file, write(["test_add_cpu"], ["test_add_cuda"]))
    found = states(opcov, "--records=models", f"--results=ort={file}", *unrelated)
    assert (found["Add", "ort"], found["Add", "ort-cuda"]) == ("passing", "failing")


@BY_NAMES
@pytest.mark.parametrize("device", "cuda mps xpu npu hpu xla mtia".split())
@pytest.mark.parametrize("rest", ["", "[f16]", "_float32"])
def test_a_twin_on_another_device_gets_a_column(opcov, file, write, device, rest):
    opcov.write(file, write([f"test_Add_cpu{rest}"], [f"test_Add_{device}{rest}"]))
    found = states(opcov, f"--results=rt={file}", BY_NAME)
    assert found == {("Add", "rt"): "passing", ("Add", f"rt-{device}"): "failing"}


def test_two_names_with_one_ending_are_no_chance(opcov):
    opcov.write("r.xml", junit(["test_Add_cpu", "test_Mul_cpu"]))
    assert {backend for _, backend in states(opcov, "--results=cuda=r.xml", BY_NAME)} == {"cpu"}


@pytest.mark.parametrize("role", ["collected", "passing"])
def test_a_list_with_no_backend_is_for_that_of_the_results(opcov, role):
    opcov.write("list.txt", "test_Add_cpu\ntest_Mul_cpu\ntest_Exp_cpu\n")
    opcov.write("r.xml", junit(["test_Exp_cpu"], ["test_Add_cpu"]))
    assert states(opcov, f"--{role}=list.txt", "--results=rt=r.xml", BY_NAME) == {
        ("Add", "rt"): "failing",
        ("Exp", "rt"): "passing",
        ("Mul", "rt"): "passing",
    }


def test_a_suite_passes_on_no_device_that_did_not_run(opcov):
    opcov.write("all.txt", "test_Add_cpu\ntest_Add_cuda\ntest_Mul_cpu\ntest_Mul_cuda\n")
    opcov.write("broken.txt", "test_Add\n")
    opcov.write("r.xml", junit(["test_Mul_cuda"], ["test_Add_cuda"]))
    flags = "--collected=all.txt", "--failing=rt=broken.txt", "--results=rt=r.xml", BY_NAME
    assert states(opcov, *flags) == {("Add", "rt"): "failing", ("Mul", "rt"): "passing"}


def test_old_xml_of_a_target_that_this_host_cannot_run(opcov):
    opcov.write("r/testlogs/t/s/test.xml", junit(skipped=["test_Add"]))
    configured = {
        "id": {"targetConfigured": {"label": "//t:s"}},
        "configured": {"testSize": "SMALL"},
    }
    opcov.write("r/events.json", events(configured, aborted("//t:s", "SKIPPED")))
    found = json.loads(opcov.ok("report", "--results=x=r", BY_NAME, "--format=json"))
    assert found["rows"][0]["cells"][0]["unavailable"] == 1


@BY_KEYS
@pytest.mark.parametrize(
    ("written", "columns"), [("Apple GPU", ["Apple GPU"]), ("Apple GPU, cpu", ["Apple GPU", "cpu"])]
)
def test_a_space_is_part_of_a_backends_name(opcov, file, write, written, columns):
    opcov.write(file, write(({"op": "Add", "backend": written}, True)))
    assert states(opcov, f"--results={file}") == {("Add", name): "passing" for name in columns}


@BY_KEYS
@pytest.mark.parametrize(
    ("key", "one", "other"),
    [
        ("layout", "tile", "row"),
        ("dtype", "f32", "f16"),
        ("dtype", "float16", "bfloat16"),
        ("opset", "1", "13"),
        ("shape", "10x100352", "20x100352"),
        ("shape", "1,32", "1,64"),
        ("batch", "1", "8"),
        ("tiles", "1", "8"),
        ("alpha", "0.5", "1.5"),
        ("row_major", "true", "false"),
        ("Memory Config", "L1", "DRAM"),
    ],
)
def test_two_cases_that_swap_outcomes(opcov, file, write, key, one, other):
    def run(first):
        return write(({"op": "Add", key: one}, first), ({"op": "Add", key: other}, not first))

    assert diff(opcov, file, run(True), run(False)).code == 1


@BY_KEYS
@pytest.mark.parametrize(
    "value",
    [
        "0.1{}",
        "1{} ms",
        "12{}",
        "1m{}s",
        "PT{}S",
        "2026-01-0{}",
        "2026-01-05T10:00:0{}Z",
        "1/{}/2026",
        "2026010{}",
        "20260105_10000{}",
        "Mon Jan  {} 10:00:00 UTC 2026",
        "Jan {}, 2026",
        "{} January 2026",
        "0{}-Jan-26",
        "10:0{}",
        "176760720{}",
    ],
)
def test_a_time_or_a_date_makes_no_case_new(opcov, file, write, value):
    def run(first):
        return write(
            ({"op": "Add", "layout": "tile", "x": value.format(first)}, True),
            ({"op": "Add", "layout": "row", "x": value.format(first + 1)}, False),
        )

    ended = diff(opcov, file, run(1), run(3))
    assert (ended.code, "no change" in ended.out) == (0, True)


@pytest.mark.parametrize("heading", ["suite", "type", "test", "run_mode", "p"])
def test_any_further_column_tells_rows_apart(opcov, heading):
    def run(*outcomes):
        rows = zip(["Add", "Add", "Mul", "Mul"], [0.1, 0.5] * 2, outcomes, strict=True)
        return f"name,dtype,op,{heading},result\n" + "".join(
            f"t,f32,{o},{v},{r}\n" for o, v, r in rows
        )

    old, new = run("pass", "fail", "pass", "pass"), run("fail", "pass", "pass", "pass")
    assert diff(opcov, "r.csv", old, new).code == 1


@BY_NAMES
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("test_Add[10x100352]", "test_Add[20x100352]"),
        ("test_Add_input", "test_Add_failing_input"),
        ("test_Add__input", "test_Add_failing__input"),
        ("test_Add", "test_Add_failing"),
        ("test_Add[0x7f800000]", "test_Add[0x7fc00000]"),
        ("test_Add[0x7ff0000000000000]", "test_Add[0x7ff8000000000000]"),
    ],
)
def test_two_names_that_swap_outcomes(opcov, file, write, one, other):
    assert diff(opcov, file, write([one], [other]), write([other], [one]), BY_NAME).code == 1


@BY_NAMES
def test_the_bits_of_two_values_are_two_cases(opcov, file, write):
    old = write(["test_Add", "test_Add[0x7f800000]"])
    ended = diff(opcov, file, old, write(["test_Add"], ["test_Add[0x7fc00000]"]), BY_NAME)
    assert ended.code == 1
    assert "lost the pass of" not in ended.out


@BY_NAMES
def test_an_address_makes_no_case_new(opcov, file, write):
    def run(address):
        return write([f"test_Add[{address}]"], [f"test_Add_half[{address}]"])

    assert diff(opcov, file, run("0x55d0c8a1b2c0"), run("0x5612ffe01a40"), BY_NAME).code == 0


def test_a_name_and_a_regex_of_one_record_are_one_case(opcov):
    opcov.write("models/test_add/model.onnx", model("Add"))
    opcov.write("broken.txt", "test_add\n^test_add_cpu\n")
    assert (
        opcov.cells("--records=models", "--failing=npu=broken.txt")["Add", "npu"]["failed"] == "1"
    )
