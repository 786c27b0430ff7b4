"""Kernel tables as CSV."""

import pytest

LARGEST_INT = 2**31 - 1


def test_rows_add_up_by_op_and_backend(opcov):
    opcov.write(
        "k.csv",
        "op,domain,backend,start,end,types\n"
        'Add,,cpu,7,12,"float; (int8, float)"\n'
        "Add,,cpu,13,13,float\n"
        "Gelu,com.microsoft,gpu,,4,\n",
    )
    found = opcov.cells("--kernels=k.csv", "--domain=toy")
    assert {
        key: (cell["domain"], cell["state"], cell["versions"], cell["types"])
        for key, cell in found.items()
    } == {
        ("Add", "cpu"): ("toy", "registered", "7-13", "float; (int8, float)"),
        ("Add", "gpu"): ("toy", "missing", "", ""),
        ("Gelu", "cpu"): ("com.microsoft", "missing", "", ""),
        ("Gelu", "gpu"): ("com.microsoft", "registered", "1-4", ""),
    }


@pytest.mark.parametrize(
    ("end", "open_end", "flags", "versions"),
    [
        ("", "this-schema", [], "11-21"),
        ("", "All Later", [], "11+"),
        ("", "", ["--open-end=all-later"], "11+"),
        ("", "this_schema", ["--open-end=all-later"], "11-21"),
        (LARGEST_INT, "", [], "11-21"),
        (LARGEST_INT, "", ["--open-end=all-later"], "11+"),
    ],
)
def test_an_open_end_means_what_the_row_or_the_user_says(opcov, end, open_end, flags, versions):
    opcov.write("ops.csv", "op,versions\nConv,1 11 22\n")
    opcov.write("k.csv", f"op,start,end,open end\nConv,11,{end},{open_end}\n")
    found = opcov.cells("--declared=ops.csv", "--kernels=cpu=k.csv", *flags)
    assert found["Conv", "cpu"]["versions"] == versions


def test_an_open_end_that_matters_must_be_explained(opcov):
    opcov.write("ops.csv", "op,versions\nConv,1 11 22\n")
    opcov.write("k.csv", "op,start\nConv,11\n")
    message = opcov.error("report", "--declared=ops.csv", "--kernels=cpu=k.csv")
    assert message.startswith("k.csv:2: ")
    assert "--open-end" in message


def test_a_folder_may_hold_other_csv(opcov):
    opcov.write("tree/kernels.csv", "\ufeffTitle\r\nBackend;Op\r\ncpu;Add\r\n")
    opcov.write("tree/timings.csv", "model,seconds\nresnet,2\n")
    opcov.write("tree/people.csv", "name\nRené\n".encode("latin-1"))
    opcov.write("tree/empty.csv", "")
    assert list(opcov.cells("--kernels=tree")) == [("Add", "cpu")]


def test_a_table_in_a_folder_is_not_passed_over_for_its_encoding(opcov, caplog):
    opcov.write("tree/k.csv", "op,backend\nAdd,cpu\n".encode("utf-16"))
    assert "found nothing to read" in opcov.error("report", "--kernels=tree")
    assert "tree/k.csv: left out, as it is not UTF-8 text" in caplog.text


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Add,,1,2", "this kernel has no backend"),
        ("Add,cpu,N/A,2", "'N/A' is not a version number"),
        ("Add,cpu,-1,2", "'-1' is not a version number"),
        (f"Add,cpu,1,{LARGEST_INT + 1}", "'2147483648' is not a version number"),
        ("Add,cpu,3,2", "the version range 3-2 ends before it starts"),
        ("Add,cpu,1,2,tensor(float", "the brackets in 'tensor(float' do not balance"),
        ("Add,cpu,1,,,forever", "`open_end` is 'forever'\n  Write this-schema or all-later."),
    ],
)
def test_errors(opcov, row, message):
    opcov.write("k.csv", f"op,backend,start,end,types,open_end\n{row}\n")
    assert f"k.csv:2: {message}" in opcov.error("report", "--kernels=k.csv")


def test_one_name_cannot_stand_for_several_backends(opcov):
    opcov.write("k.csv", "op,backend\nAdd,cpu\nAdd,gpu\n")
    assert "several backends, and was given as 'npu'" in opcov.error(
        "report", "--kernels=npu=k.csv"
    )
