"""CSV as people save it, and paths as people name them."""

import pytest

CLEAN = "op,backend,start,end\nAdd,cpu,7,12\nRelu,cpu,6,6\n"


def versions(opcov, content, name="kernels.csv"):
    found = opcov.cells("--kernels", opcov.write(name, content))
    return {key: cell["versions"] for key, cell in found.items()}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", " , ")),
        CLEAN.replace("op,backend,start", '"OP", Backend ,"Start"'),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("Add", "\u00a0Add\u00a0").replace("12", "12.0"),
        "Kernels, as of the last release\n\n" + CLEAN,
        CLEAN.replace("Relu", "\n,,,\n# Abs,cpu,1,1\nRelu"),
        CLEAN.replace("Relu", "op,backend,start,end\nRelu"),
        f"```csv\n{CLEAN}```\n",
        "end,start,backend,op\n12,7,cpu,Add\n6,6,cpu,Relu\n",
    ],
)
def test_every_ordinary_form_reads_the_same(opcov, content):
    assert versions(opcov, content) == {("Add", "cpu"): "7-12", ("Relu", "cpu"): "6"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", ":1: found no header with the columns op"),
        ("name,backend\nAdd,cpu\n", ":1: found no header with the columns op"),
        ("\nop,backend,Op\n", ":2: two columns are named 'op'"),
        ("op,backend\nAdd,cpu\n,cpu\n", ":3: `op` is empty"),
        ("op,backend\nAdd,cpu,float\n", ":2: 'float' is in a column with no name"),
        ("op,,backend\nAdd,float,cpu\n", ":2: 'float' is in a column with no name"),
        ('op,backend\nAdd,cpu\n"Abs,cpu\nRelu,cpu\n', ":3: this is not valid CSV"),
        ('op,types,backend\nAdd,"float;\nint8",cpu\n,,cpu\n', ":4: `op` is empty"),
        ("op,backend\n\x1b]0;Add,cpu\n", r":2: '\x1b]0;Add' holds the invisible character"),
        ("op,backend\nAdd\u200b,cpu\n", r":2: 'Add\u200b' holds the invisible character"),
        (b"\xef\xbb\xbfop,backend\n\xe9,cpu\n", ":2: this is not UTF-8 text"),
        (CLEAN.encode("utf-16"), ":1: this is not UTF-8 text"),
    ],
)
def test_errors_name_the_line(opcov, content, message):
    assert f"k.csv{message}" in opcov.error("report", "--kernels", opcov.write("k.csv", content))


def test_a_column_of_remarks_gets_a_warning(opcov, caplog):
    assert versions(opcov, "op,backend,line\nAdd,cpu,7\n") == {("Add", "cpu"): ""}
    assert "kernels.csv:1: the column 'line' is ignored" in caplog.text


@pytest.mark.parametrize("path", ["my noyaux/算子 é.csv", "my noyaux"])
def test_paths_can_have_spaces_and_any_letters(opcov, tmp_path, path):
    opcov.write("my noyaux/算子 é.csv", CLEAN)
    opcov.ok("report", "--kernels", f"cpu={path}", "--output", "mon été/报告 1.json")
    assert "my noyaux/算子 é.csv" in (tmp_path / "mon été/报告 1.json").read_text("utf-8")


def test_a_missing_file_is_named(opcov):
    assert "gone.csv: cannot read the file" in opcov.error("report", "--kernels", "gone.csv")
