"""What counts as a regression, between two reports and against a baseline."""

import json

import pytest

from tests.unit.samples import events, kernels, model, summary


def report(opcov, name, entries=("1, Add",), schemas="1 7 13", tests="", flags=()):
    """Each letter of `tests` is a test of Add that passes, fails or is flaky (retried)."""
    statuses = {"p": "PASSED", "f": "FAILED", "r": "FLAKY"}
    ended = [summary(f"//t:t{n}__op__Add", statuses[each]) for n, each in enumerate(tests)]
    results = ["--results=cpu=" + opcov.write("e.json", events(*ended))] if tests else []
    opcov.write("ops.csv", f"op,versions\nAdd,{schemas}\nMul,1\n")
    opcov.write("k.cc", kernels(*entries))
    opcov.ok("report", "--declared=ops.csv", "--kernels=k.cc", *results, *flags, "--output", name)
    return name


def compare(opcov, old, new):
    """Returns the diff, having checked that a baseline gives the same one."""
    ended = opcov("diff", report(opcov, "old.json", **old), report(opcov, "new.json", **new))
    opcov.ok("ratchet", "old.json", "--baseline=base.json", "--update")
    ratchet = opcov("ratchet", "new.json", "--baseline=base.json")
    assert (ratchet.code, ended.out in ratchet.out) == (ended.code, True)
    return ended


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("p", "r", 1),
        ("r", "pf", 0),
        ("r", "f", 1),
        ("pf", "f", 1),
        ("p", "", 1),
        ("", "f", 0),
        ("f", "", 0),
        ("f", "p", 0),
        ("pp", "p", 0),
    ],
)
def test_a_fall_in_state(opcov, old, new, code):
    assert compare(opcov, {"tests": old}, {"tests": new}).code == code


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        (["1, 12, Add"], ["7, 12, Add", "13, Add"], "lost versions 1-6<br>gained versions 13+"),
        (["1, Add"], ["1, Mul"], "lost versions 1-6"),
        (["13, float, Add"], ["13, double, Add"], "lost types float<br>gained types double"),
        (["13, float, int8_t, Add"], ["13, int8_t, float, Add"], "lost types (float, int8)"),
        # Every version and every type is still there, but not this type at these versions.
        (
            ["7, 12, float, Add", "13, float, Add", "13, double, Add"],
            ["7, 12, float, Add", "13, double, Add"],
            "lost types float at 13+",
        ),
    ],
)
def test_a_gain_hides_no_loss(opcov, old, new, lost):
    ended = compare(opcov, {"entries": old}, {"entries": new})
    assert ended.code == 1
    assert lost in ended.out.partition("### Lost")[2]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"entries": ["1, 12, Add"]}, {"entries": ["7, 12, Add", "1, 6, Add"]}),
        ({"entries": ["13, float_int8_t, Add"]}, {"entries": ["13, float, int8_t, Add"]}),
        ({"entries": ["13, MLFloat16, Add"]}, {"entries": ["13, half, Add"]}),
        # A new schema leaves the kernel behind, but nothing that ran has stopped running.
        ({"entries": ["13, Add"]}, {"entries": ["13, Add"], "schemas": "1 7 13 14"}),
    ],
)
def test_nothing_lost(opcov, old, new):
    assert compare(opcov, old, new).code == 0


@pytest.mark.parametrize("since", [13, 14], ids=["in the newest opset", "in a new opset"])
def test_a_kernel_that_a_new_schema_leaves_behind_is_another_change(opcov, since):
    for name, schemas in (("old", "7"), ("new", f"7 {since}")):
        opcov.write("ops.csv", f"op,versions\nAdd,{schemas}\nMul,13\n")
        opcov.write("k.cc", kernels("7, Add"))
        opcov.ok("report", "--declared=ops.csv", "--kernels=k.cc", f"--output={name}.json")
    others = opcov.ok("diff", "old.json", "new.json").partition("### Other changes")[2]
    assert "| Add | cpu | 🔹 registered | 🔹 registered, behind |" in others


@pytest.mark.parametrize(
    ("old", "new", "flags", "lost"),
    [
        ("Conv,1,22,a", "Abs,1,,a", ["--opset=22"], "lost versions 1+"),
        ("Conv,1,22,a", "Conv,1,18,a", [], "lost versions 19+"),
        ("Conv,11,22,a;b", "Conv,11,22,a", [], "lost types b"),
    ],
)
def test_a_new_schema_excuses_no_edit_of_a_kernel(opcov, old, new, flags, lost):
    for name, schemas, row in (("old", "1 11", old), ("new", "1 11 19", new)):
        opcov.write("ops.csv", f"op,versions\nAbs,1 22\nConv,{schemas}\n")
        opcov.write("k.csv", f"op,start,end,types\n{row}\n")
        inputs = "--declared=ops.csv", "--kernels=x=k.csv", "--open-end=this-schema"
        opcov.ok("report", *inputs, *flags, f"--output={name}.json")
    ended = opcov("diff", "old.json", "new.json")
    assert (ended.code, lost in ended.out) == (1, True)


def test_one_type_out_of_a_wide_set(opcov):
    for name, second in (("old", "a|b|c"), ("new", "a|c")):
        opcov.write("k.csv", f'op,types\nCast,"T1=a|b|c, T2={second}"\n')
        opcov.ok("report", "--kernels=x=k.csv", f"--output={name}.json")
    assert r"lost types (T1=a\|b\|c, T2=b) |" in opcov("diff", "old.json", "new.json").out


def test_a_lost_record(opcov):
    for name in ("a", "b"):
        opcov.ok(
            "report",
            "--records",
            opcov.write(f"{name}.onnx", model("Add")),
            f"--output={name}.json",
        )
    ended = opcov("diff", "a.json", "b.json")
    assert (ended.code, "lost records a<br>gained records b" in ended.out) == (1, True)


def test_reports_for_two_opsets_are_not_compared(opcov):
    old, new = report(opcov, "a.json"), report(opcov, "b.json", flags=["--opset=7"])
    assert "different opsets" in opcov.error("diff", old, new)


def test_reports_for_two_values_of_an_axis_are_not_compared(opcov, tmp_path):
    whole = json.loads((tmp_path / report(opcov, "all.json")).read_bytes())
    whole["settings"]["axes"] = {"layout": "tile"}
    opcov.write("tile.json", json.dumps(whole))
    opcov.ok("ratchet", "tile.json", "--baseline=base.json", "--update")
    assert "no change" in opcov.ok("ratchet", "tile.json", "--baseline=base.json")
    for command in ("diff", "history"):
        assert "different values of axes" in opcov.error(command, "base.json", "all.json")


def test_a_huge_diff_fits_in_a_comment(opcov):
    for name in ("old", "new"):
        opcov.write("k.csv", "op\n" + "".join(f"{name}{n}\n" for n in range(2000)))
        opcov.ok("report", "--kernels=x=k.csv", f"--output={name}.json")
    page = opcov("diff", "old.json", "new.json").out
    assert len(page) < 65536
    assert "2000 regressions, 2000 gains" in page
    assert "more, which would not fit" in page


def test_a_baseline_does_not_change_when_lines_move(opcov, tmp_path):
    written = set()
    for entries in (["1, 6, Add", "7, Add"], ["7, Add", "1, 6, Add"]):
        opcov.ok("ratchet", report(opcov, "r.json", entries), "--baseline=b.json", "--update")
        written.add((tmp_path / "b.json").read_bytes())
    assert len(written) == 1


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        (",7,17,", ",7,14,", "lost versions 15-17"),
        (",7,,", ",7,13,", "lost versions 14+"),
        (",7,,", "ai.onnx,7,,", None),
        (',7,,"T=float, I=int64"', ',7,,"I=int64, T=float"', None),
        (',7,,"T=float, I=int64"', ',7,,"(float, int64)"', None),
        (",7,,float_int64", ',7,,"T=float, I=int64"', None),
        (',7,,"(a, a); (A=b, B=c)"', ',7,,"(a, a); (B=c, A=b)"', None),
        (',7,,"(a, a); (A=b, B=c)"', ',7,,"(a, a); (B=b, A=c)"', "lost types (A=b, B=c)"),
        (',7,,"T=float, I=int64"', ',7,,"T=int64, I=float"', "lost types"),
    ],
)
def test_tables(opcov, old, new, lost):
    opcov.write("ops.csv", "op,versions\nAdd,7 13\n")
    for name, row in (("old", old), ("new", new)):
        opcov.write("k.csv", f"op,domain,start,end,types\nAdd,{row}\n")
        inputs = "--declared=ops.csv", "--kernels=x=k.csv", "--open-end=all-later"
        opcov.ok("report", *inputs, f"--output={name}.json")
    ended = opcov("diff", "old.json", "new.json")
    assert ended.code == bool(lost)
    assert (lost or "no change") in ended.out


def test_one_kernel_out_of_thousands_in_a_cell(opcov):
    for name, first in (("old", 0), ("new", 1)):
        rows = "".join(f'Add,1,5,"(float, t{number})"\n' for number in range(first, 5000))
        opcov.write("k.csv", "op,start,end,types\n" + rows)
        opcov.ok("report", "--kernels=x=k.csv", f"--output={name}.pb")
    assert "| lost types t0 |" in opcov("diff", "old.pb", "new.pb").out


@pytest.mark.parametrize("command", ["lint", "check m.onnx"])
def test_a_baseline_does_not_pass_for_the_report(opcov, command):
    opcov.ok("ratchet", report(opcov, "r.json"), "--baseline=base.json", "--update")
    opcov.write("m.onnx", model("Add"))
    message = opcov.error(*command.split(), "--report=base.json")
    assert "base.json: this is a baseline" in message


def test_a_baseline_is_not_written_under_a_name_that_would_not_open(opcov):
    message = opcov.error("ratchet", report(opcov, "r.json"), "--baseline=b.pb", "--update")
    assert "b.pb: a baseline is JSON" in message
