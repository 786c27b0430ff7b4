"""What a history says arrived and was lost, and what it does not claim to know."""

import csv
import io
import json
import pathlib

import pytest

from tests.unit.samples import junit, kernels, model

V1 = pathlib.Path(__file__).with_name("data") / "v1"
OPS = "Add,1 7 13\nMul,1 7"


def release(opcov, name, rows=None, ops=OPS, flags=(), open_end="this-schema"):
    """Saves a report. Each of `rows` is `op,start,end,types` and, unless it is cpu, a backend."""
    inputs = ["--declared", opcov.write("ops.csv", f"op,versions\n{ops}\n")] if ops else []
    if rows is not None:
        lines = [row if len(*csv.reader([row])) > 4 else f"{row},cpu" for row in rows]
        table = opcov.write("k.csv", "\n".join(["op,start,end,types,backend", *lines]))
        inputs += ["--kernels", table, "--open-end", open_end]
    opcov.ok("report", *inputs, *flags, f"--output={name}.json")
    return f"{name}.json"


def rows_of(opcov, *arguments):
    return list(csv.DictReader(io.StringIO(opcov.ok("history", *arguments, "--format=csv"))))


def told(opcov, *reports):
    """Returns the events after the first release, having checked that baselines give the same."""
    for report in reports:
        opcov.ok("ratchet", report, f"--baseline=base/{report}", "--update")
    keys = "release op change kind versions types".split()
    whole, cut = (
        [" ".join(filter(None, map(row.get, keys))) for row in rows_of(opcov, *files)]
        for files in (reports, [f"base/{report}" for report in reports])
    )
    assert whole == cut
    return [line for line in whole if not line.startswith(f"{pathlib.Path(reports[0]).stem} ")]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (["Add,7,,f32"], ["Add,7,12,float"], []),
        (["Add,7,,"], ["Add,7,,", "Mul,7,,int8;f32"], ["Mul arrived op 7+ float; int8"]),
        (["Add,7,,", "Mul,1,7,"], ["Add,7,,"], ["Mul lost op 1+"]),
        (["Add,1,12,"], ["Add,7,13,"], ["Add lost version 1-6", "Add arrived version 13+"]),
        (
            ["Add,7,,a", "Add,13,,a;b"],
            ["Add,7,,a;c", "Add,13,,a;c"],
            ["Add lost type 13+ b", "Add arrived type 7+ c"],
        ),
        # A new version does not repeat the types that the op had.
        (
            ["Add,7,,a"],
            ["Add,7,,a", "Add,13,,a;b"],
            ["Add arrived version 13+", "Add arrived type 13+ b"],
        ),
        (
            ['Add,13,,"T1=a|b, T2=a|b"'],
            ['Add,13,,"T1=a|b|c, T2=a|b|c"'],
            ["Add arrived type 13+ c"],
        ),
        (
            ['Add,13,,"T1=a|b, T2=a|b"'],
            ['Add,13,,"(T1=a, T2=a|b); (T1=b, T2=b)"'],
            ["Add lost combination 13+ (T1=b, T2=a)"],
        ),
        # A slot that is left unsaid may take the type.
        (["Add,7,,float"], ['Add,7,,"T=float, I=int64"'], ["Add first seen type 7-12 int64"]),
        (['Add,7,,"T=float, I=int64"'], ["Add,7,,float"], ["Add unclear type 7-12 int64"]),
        (["Add,7,,"], ["Add,7,,int8"], ["Add unclear type"]),
    ],
)
def test_what_changes_between_two_releases(opcov, old, new, expected):
    found = told(opcov, release(opcov, "a", old), release(opcov, "b", new))
    assert found == [f"b {line}" for line in expected]


@pytest.mark.parametrize(
    ("rows", "open_end", "expected"),
    [
        (["Add,13,13,", "Add,14,,"], "this-schema", ["b Add arrived version 14+"]),
        (["Add,13,,"], "this-schema", ["b Add fell behind op 14+"]),
        (["Add,13,,"], "all-later", []),
        (["Add,13,13,"], "all-later", ["b Add fell behind op 14+"]),
    ],
)
def test_a_new_schema(opcov, rows, open_end, expected):
    old = release(opcov, "a", ["Add,13,,"], "Add,13", open_end=open_end)
    assert told(opcov, old, release(opcov, "b", rows, "Add,13 14", open_end=open_end)) == expected


@pytest.mark.parametrize("open_end", ["this-schema", "all-later"])
def test_declaring_an_op_changes_nothing_that_it_runs(opcov, open_end):
    rows = ["Add,1,12,", "Add,13,,"]
    old = release(opcov, "a", rows, ops="", open_end=open_end)
    new = release(opcov, "b", rows, "Add,7 13 14", open_end=open_end)
    assert told(opcov, old, new) == told(opcov, new, old) == []
    assert opcov("diff", old, new).code == 0


@pytest.mark.parametrize(("allowed", "change"), [("int64", "first seen"), ("int32", "arrived")])
def test_a_type_in_a_new_slot_arrives_if_no_earlier_schema_allowed_it(opcov, allowed, change):
    slots = [{"constraint": "T", "types": ["float"]}, {"constraint": "I", "types": [allowed]}]
    declared = {"op": {"name": "Add"}, "schemas": [{"since": 1, "type_constraints": slots}]}
    flags = ["--declared", opcov.write("schemas.json", json.dumps({"declarations": [declared]}))]
    old = release(opcov, "a", ["Add,1,,T=float"], ops="", flags=flags)
    last = rows_of(opcov, old, release(opcov, "b", ['Add,1,,"T=float, I=int64"'], "Add,1"))[-1]
    assert (last["change"], last["types"]) == (change, "int64")


def test_an_op_that_comes_back(opcov):
    tables = {"z": ["Add,7,,", "Mul,7,,"], "y": ["Add,7,,"], "x": ["Add,7,,", "Mul,1,7,"]}
    reports = [release(opcov, name, rows) for name, rows in tables.items()]
    assert told(opcov, *reports) == ["y Mul lost op 7+", "x Mul arrived op 1+"]
    assert "| Mul | z or earlier; lost in y |" in opcov.ok("history", *reports[:2])
    assert "| Add | z or earlier |\n| Mul | x |" in opcov.ok("history", *reports)

    net = rows_of(opcov, *reports, "--between", "z", "x")[-1]
    assert [net[key] for key in ("previous", "op", "kind", "versions")] == [
        *("z", "Mul", "version", "1-6")
    ]


def test_reports_for_one_opset(opcov):
    tables = {"a": ["Add,1,,", "Mul,7,,"], "b": ["Add,7,,", "Mul,1,7,"]}
    old, new = (release(opcov, name, rows, flags=["--opset=7"]) for name, rows in tables.items())
    assert told(opcov, old, new) == ["b Add arrived op 7-12"]
    message = opcov.error("history", old, new, release(opcov, "c", tables["b"]))
    assert "the reports of a and c are for different opsets" in message


def test_a_backend_is_compared_with_the_last_report_that_has_it(opcov):
    reports = (
        release(opcov, "a", ["Add,7,,"]),
        release(opcov, "b", ["Add,7,,", "Add,7,,,gpu"]),
        release(opcov, "c", ["Add,7,,,CPU"]),
        release(opcov, "d", ["Add,7,,", "Mul,7,,,GPU"]),
    )
    assert told(opcov, *reports) == [
        *("b first seen backend", "b Add first seen op 7-12", "c unclear backend"),
        *("c Add unclear op 7-12", "d Add lost op 7-12", "d Mul arrived op 7+"),
    ]
    assert rows_of(opcov, *reports)[-1]["previous"] == "b"
    assert "compared with b" in opcov.ok("history", *reports)
    assert {row["backend"] for row in rows_of(opcov, *reports, "--backend=gpu")} == {"GPU"}


def test_absence_from_a_partial_input_is_neither_a_loss_nor_before_an_arrival(opcov):
    def from_source(name, *entries, partial=False):
        unread = "void f() { r.Register(CreateCastKernelInfo(25)); }\n" * partial
        source = opcov.write("k.cc", kernels(*entries) + unread)
        return release(opcov, name, flags=["--kernels", source])

    both, one = from_source("both", "7, Add", "7, Mul"), from_source("one", "7, Add")
    partial = from_source("partial", "7, Add", partial=True)
    again = from_source("again", "7, Add", "7, Mul")
    assert told(opcov, both, partial, again) == ["partial Mul unclear op 7+"]
    assert told(opcov, both, partial, one) == ["partial Mul unclear op 7+", "one Mul lost op 7+"]
    assert told(opcov, partial, both) == ["both Mul first seen op 7+"]
    assert told(opcov, one, partial, both) == ["both Mul arrived op 7+"]
    assert "In partial: cpu may register more" in opcov.ok("history", both, partial).replace(
        "\\", ""
    )


def with_results(opcov, name, rows=None, **cases):
    named = {outcome: [f"{each}__op__Add" for each in names] for outcome, names in cases.items()}
    flags = ["--results=cpu=" + opcov.write("r.xml", junit(**named))] if cases else []
    return release(opcov, name, rows, flags=flags)


def test_passes(opcov):
    reports = (
        with_results(opcov, "a", failed="xy"),
        with_results(opcov, "b", passed="xy"),
        with_results(opcov, "c", ["Add,13,,"]),
        with_results(opcov, "d", passed="x", failed="y"),
    )
    assert told(opcov, *reports) == [
        *("b Add arrived passes", "c unclear backend", "c Add first seen op 13+"),
        *("c Add unclear passes", "d unclear backend", "d Add unclear op 13+", "d Add lost passes"),
    ]
    lost = rows_of(opcov, *reports)[-1]
    assert (lost["previous"], lost["detail"]) == (
        "b",
        "the pass of y__op__Add; now partial, 1 of 2",
    )
    assert "| Add | first pass in b |" in opcov.ok("history", *reports[:2])


def test_a_pass_that_an_earlier_host_could_not_run_has_not_arrived(opcov):
    old, new = with_results(opcov, "a", skipped="x"), with_results(opcov, "b", passed="x")
    assert told(opcov, old, new) == ["b Add arrived passes"]
    report = json.loads(pathlib.Path(old).read_bytes())
    report["rows"][0]["cells"][0]["unavailable"] = 1
    assert told(opcov, opcov.write(old, json.dumps(report)), new) == ["b Add first seen passes"]


def test_a_run_that_was_cut_short_neither_loses_a_pass_nor_makes_one_arrive(opcov):
    cut = with_results(opcov, "b", skipped="x")
    report = json.loads(pathlib.Path(cut).read_bytes())
    report["backends"][0]["gaps"] = ["the run was interrupted"]
    opcov.write(cut, json.dumps(report))
    reports = with_results(opcov, "a", passed="x"), cut, with_results(opcov, "c", passed="x")
    assert told(opcov, *reports) == ["b Add unclear passes", "c Add first seen passes"]


@pytest.mark.parametrize(
    ("ops", "waived", "detail"),
    [(OPS, "Add", "its count, by a waiver"), ("Mul,1 7", "Mul", "its declaration")],
)
def test_an_op_that_is_waived_or_no_longer_declared(opcov, ops, waived, detail):
    rows, waivers = ["Add,1,13,"], opcov.write("w.csv", f"op,reason\n{waived},later\n")
    old = release(opcov, "a", rows, open_end="all-later")
    new = release(opcov, "b", rows, ops, ["--waivers", waivers], open_end="all-later")
    ended = opcov("diff", old, new)
    assert (ended.code, f"lost {detail}" in ended.out) == (1, True)
    assert "b Add lost count" in told(opcov, old, new)
    assert detail in opcov.ok("history", old, new).partition("### Lost")[2]
    assert "a Add arrived count" in told(opcov, new, old)


def test_the_notes_say_once_that_a_backend_has_no_tests(opcov):
    old, new = with_results(opcov, "a", ["Add,7,,"], passed="x"), release(opcov, "b", ["Add,7,,"])
    assert opcov.ok("history", old, new).count("the report has no tests") == 1


def test_records(opcov):
    models = {"x": model("Add"), "y": model("Add"), "z": model("Mul")}
    old, new = (
        release(
            opcov, names, flags=[f"--records={opcov.write(f'{n}.onnx', models[n])}" for n in names]
        )
        for names in ("x", "yz")
    )
    assert told(opcov, old, new) == [
        "yz Add lost record",
        "yz Add arrived record",
        "yz Mul arrived op",
    ]
    assert "| Add | records | record x |" in opcov.ok("history", old, new)


def test_the_first_releases_reports_and_baselines(opcov):
    now = release(opcov, "now", ["Add,7,13,float;int8"], "Add,7 13\nConv,1 11")
    rows = rows_of(opcov, f"0.1={V1 / 'baseline.json'}", f"0.2={V1 / 'report.json'}", now)
    assert [
        (row["release"], row["op"], row["change"], row["versions"], row["types"])
        for row in rows
        if row["kind"] in ("op", "version", "type")
    ] == [
        ("0.1", "Add", "first seen", "7+", "float"),
        ("0.1", "Conv", "first seen", "1-10", "float; int8"),
        ("now", "Add", "arrived", "7+", "int8"),
        ("now", "Conv", "lost", "1-10", "float; int8"),
    ]
    assert "0.2" not in {row["release"] for row in rows}


def test_json_has_the_trend_and_the_events(opcov):
    reports = release(opcov, "a", ["Add,7,,"]), with_results(opcov, "b", ["Add,7,13,"], passed="x")
    document = json.loads(opcov.ok("history", *reports, "--format=json"))
    assert document["trend"] == [
        {"backend": "cpu", "release": "a", "counted": 2, "registered": 0, "passing": None},
        {"backend": "cpu", "release": "b", "counted": 2, "registered": 1, "passing": 1},
    ]
    assert document["events"][1]["versions"] == [{"start": 7, "end": 12}]
    assert document["events"][2] == {
        **{"release": "b", "previous": "a", "backend": "cpu", "domain": "", "op": "Add"},
        **{"suite": "", "change": "arrived", "kind": "version", "versions": [{"start": 13}]},
        **{"types": [], "detail": ""},
    }


@pytest.fixture
def two(opcov):
    return release(opcov, "a", ["Add,7,,"]), release(opcov, "b", ["Mul,7,,"])


def test_a_project_file_in_the_order_that_it_is_written(opcov, two):
    table = '\ufeff[history]\r\ntitle = "T"\r\n[history.reports]\r\n'
    table += '"1.9" = "{0}a.json"\r\n"1.10" = "{0}b.json"'
    opcov.write("opcov.toml", table.format(""))
    opcov.write("docs/opcov.toml", table.format("../"))
    expected = opcov.ok("history", "1.9=a.json", "1.10=b.json", "--title=T")
    assert opcov.ok("history") == opcov.ok("history", "--project=docs/opcov.toml") == expected
    later = rows_of(opcov, "--project=opcov.toml", "release/2=a.json")[-1]
    assert (later["previous"], later["release"]) == ("1.10", "release/2")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("[report]", "opcov.toml: the project has no [history]"),
        ("[history]", "opcov.toml:1: a history needs releases"),
        ('[history.reports]\n1.2 = "a.json"', "with its name in quotes"),
        ('[history]\nreports = ["a.json"]', "opcov.toml:2: cannot use `reports`"),
        ('[history]\nreport = {a = "a.json"}', "Did you mean reports?"),
        ('[history]\nreports = {a = "a.json"}\nbetween = "a"', "opcov.toml:3: `between`"),
        ('[history]\nreports = {a = "a.json"}\nbetween = ["a", "c"]', "there is no release 'c'"),
        ('[history]\nreports = {a = "a.json"}\nbackends = "gpu"', "no report has such a backend"),
        ("[[history]]\n[[history]]", "opcov.toml:2: a project has one history"),
    ],
)
def test_a_bad_project_file(opcov, two, table, message):
    opcov.write("opcov.toml", table)
    assert message in opcov.error("history")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Give NAME=REPORT"),
        ("1=a.json 1=b.json", "has the name '1', and so has a.json"),
        ("=a.json", "needs a name and a value"),
        ("1=a.json 2=absent.json", "absent.json"),
        ("1=a.json 2=k.csv", "k.csv"),
        ("a.json b.json --between a a", "both releases are a"),
        ("a.json b.json --output b.json", "is also an input"),
        ("a.json b.json c=k.csv --between a b --output k.csv", "is also an input"),
    ],
)
def test_bad_arguments(opcov, two, arguments, message):
    assert message in opcov.error("history", *arguments.split())
