"""A table's further columns and its own outcomes, from the file to the page."""

import json

import pytest

TABLE = """\
op,dtype,layout,memory,seconds,outcome
Add,f32,tile,l1,0.1,pass
Add,f32,tile,dram,0.2,pass
Add,f32,row,l1,0.3,fail(0.89)
Add,f16,row,dram,0.4,fail(0.5)
Mul,f32,tile,l1,0.5,pass
Mul,f32,row,dram,0.6,pass
"""


def report(opcov, text, *flags):
    opcov.write("r.csv", text)
    return json.loads(opcov.ok("report", "--results=npu=r.csv", *flags, "--format=json"))


def by_axes(found):
    """Returns the passes and failures of the first op, by the values of its axes."""
    return {
        " ".join(f"{axis}={value}" for axis, value in sorted(each["axes"].items())): (
            each["counts"]["passed"],
            each["counts"]["failed"],
        )
        for each in found["rows"][0]["cells"][0]["by_axes"]
    }


@pytest.mark.parametrize("flags", [[], ["--claims"]])
def test_a_table_keeps_its_axes(opcov, flags):
    assert by_axes(report(opcov, TABLE, *flags)) == {
        "layout=tile memory=l1": (1, 0),
        "layout=tile memory=dram": (1, 0),
        "layout=row memory=l1": (0, 1),
        "layout=row memory=dram": (0, 1),
    }


def test_the_page_shows_them(opcov):
    page = opcov.ok("report", f"--results=npu={opcov.write('r.csv', TABLE)}")
    assert "fails with layout=row only" in page
    assert "| tile | **100.0%** (3 of 3) |" in page
    assert "| dram | **66.7%** (2 of 3) |" in page
    assert "seconds" not in page


@pytest.mark.parametrize(
    ("flags", "add", "left_out"),
    [
        (["--axis=layout=tile"], "PASSING", 3),
        (["--axis=Layout=row"], "FAILING", 3),
        (["--axis=memory=l1"], "PARTIAL", 3),
        (["--axis=memory=l1", "--axis=layout=tile"], "PASSING", 4),
    ],
)
def test_a_report_of_one_value(opcov, flags, add, left_out):
    found = report(opcov, TABLE, *flags)
    assert found["rows"][0]["cells"][0]["state"] == add
    (account,) = (each for each in found["accounts"] if each["unit"] == "case")
    assert [(each["count"], each["intended"]) for each in account["leftovers"]] == [
        (left_out, True)
    ]


@pytest.mark.parametrize(("chosen", "offer"), [("layot=tile", "layout"), ("layout=tiles", "tile")])
def test_an_axis_or_a_value_that_no_case_has(opcov, chosen, offer):
    opcov.write("r.csv", TABLE)
    assert f"mean {offer}?" in opcov.error("report", "--results=npu=r.csv", f"--axis={chosen}")


@pytest.mark.parametrize(
    ("key", "axes"),
    [
        ("layout", {"layout=tile", "layout=row"}),
        ("Memory", {"memory=l1", "memory=dram"}),
        ("seconds", {f"seconds=0.{n}" for n in (1, 2, 3, 4)}),
    ],
)
def test_the_user_can_name_the_axes(opcov, key, axes):
    assert set(by_axes(report(opcov, TABLE, f"--axis-key={key}"))) == axes


def test_an_axis_key_that_no_file_has(opcov, caplog):
    report(opcov, TABLE, "--axis-key=layot")
    assert "layot" in caplog.text


@pytest.mark.parametrize(
    ("written", "mapped", "state", "reason"),
    [
        ("fail(0.89)", "", "FAILING", "0.89"),
        ("FAIL [pcc 0.2]", "", "FAILING", "pcc 0.2"),
        ("error: no tile", "", "FAILING", "no tile"),
        ("skipped - no device", "", "UNKNOWN", "no device"),
        ("FATAL: no tile", "", "FAILING", "no tile"),
        ("timeout", "", "FAILING", ""),
        ("BOOM: no tile", "boom=failed", "FAILING", "no tile"),
        ("BOOM: no tile", "BOOM*=failed", "FAILING", "no tile"),
        ("TT_FATAL @ a.cc: no tile", "*FATAL*=failed", "FAILING", "TT_FATAL @ a.cc: no tile"),
        ("TT_THROW: no tile", "^TT_(FATAL|THROW)=failed", "FAILING", "no tile"),
        ("TT_THROW: no tile", "TT_*=failed", "FAILING", "TT_THROW: no tile"),
        ("fail(0.89)", "fail(*)=skipped", "UNKNOWN", "0.89"),
        ("good(0.99)", "good*=passed", "PASSING", ""),
        ("0.999", r"^0\.99=passed", "PASSING", ""),
    ],
)
def test_an_outcome_with_more_after_it(opcov, written, mapped, state, reason):
    flags = [f"--outcome={mapped}"] if mapped else []
    found = report(opcov, f"op,outcome\nAdd,{written}\n", *flags)
    assert found["rows"][0]["cells"][0]["state"] == state
    assert found["reasons"] == ([reason] if reason else [])


@pytest.mark.parametrize(
    ("written", "flags"),
    [
        ("pass (not run)", []),
        ("ok: 0 of 3", []),
        ("good, but wrong", ["--outcome=good=passed"]),
        ("failsafe", []),
        ("BOOMING", ["--outcome=boom=failed"]),
    ],
)
def test_what_follows_a_word_could_change_its_meaning(opcov, written, flags):
    opcov.write("r.csv", f'op,outcome\nAdd,"{written}"\n')
    assert "r.csv:2: the outcome" in opcov.error("report", "--results=x=r.csv", *flags)


def test_a_pattern_that_is_no_regex(opcov):
    opcov.write("r.csv", TABLE)
    assert "pattern" in opcov.error("report", "--results=x=r.csv", "--outcome=^(=failed")
