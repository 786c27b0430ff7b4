import json
import pathlib
import zipfile

import pytest

from tests.unit.caffe2_zips import archive, operator

RELU = operator("Relu")


def ops(opcov, content):
    return {op for op, _ in opcov.cells("--records", opcov.write("case.zip", content))}


def error(opcov, content):
    message = opcov.error("report", "--records", opcov.write("case.zip", content))
    assert message.startswith("case.zip: ")
    return message


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_every_gradient_is_read_gaps_or_not(opcov, method):
    members = {f"grad_{number}.pb": operator(f"Grad{number}") for number in (1, 2, 10)}
    others = {"inout.npz": b"\xff", "grad_notes.pb": b"\xff", "stop.pb": b"\xff"}
    content = archive({"op.pb": RELU} | members | others, method)
    assert ops(opcov, content) == {"Relu", "Grad1", "Grad2", "Grad10"}
    assert [path.name for path in pathlib.Path().iterdir()] == ["case.zip"]


def test_a_folder_zipped_by_hand(opcov):
    members = {"t/op.pb": RELU, "t/grad_0.pb": operator("Grad"), "__MACOSX/t/._op.pb": b"\xff"}
    assert ops(opcov, archive(members)) == {"Relu", "Grad"}


def test_a_record_is_named_after_its_zip(opcov):
    opcov.write("data/relu_test.test_relu.zip", archive({"op.pb": RELU}))
    report = json.loads(opcov.ok("report", "--records", "data", "--format=json"))
    assert report["rows"][0]["cells"][0]["records"] == ["relu_test.test_relu"]


@pytest.mark.parametrize("members", [{}, {"grad_0.pb": RELU}])
def test_a_zip_with_no_operator_is_an_error(opcov, members):
    assert "the zip has no op.pb" in error(opcov, archive(members))


@pytest.mark.parametrize("member", ["op.pb", "grad_3.pb"])
@pytest.mark.parametrize("length", [0, 2, 3, 7, len(RELU) - 1])
def test_a_truncated_record_is_an_error(opcov, member, length):
    message = error(opcov, archive({"op.pb": RELU} | {member: RELU[:length]}))
    assert member in message
    assert "cut short" in message


@pytest.mark.parametrize("name", [b"\xff\xfe", "Re\nlu"])
def test_a_type_that_is_not_text_is_an_error(opcov, name):
    assert "names no operator" in error(opcov, archive({"op.pb": operator(name)}))


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"version https://git-lfs.github.com/spec/v1\n",
        archive({"op.pb": RELU})[:-30],
        archive({"op.pb": RELU}, zipfile.ZIP_STORED).replace(b"Relu", b"Selu"),
    ],
)
def test_a_file_that_is_no_sound_zip_is_an_error(opcov, content):
    assert "not a zip, or it is corrupt" in error(opcov, content)


def test_damage_to_any_byte_is_harmless_or_an_error(opcov):
    sound = archive({"op.pb": RELU})
    for at in range(len(sound)):
        damaged = sound[:at] + bytes([sound[at] ^ 0xFF]) + sound[at + 1 :]
        ended = opcov("report", "--records", opcov.write("case.zip", damaged), "--format=csv")
        assert ended.code == 2 or ",Relu,records,recorded," in ended.out


def test_operators_past_the_limit_are_refused(opcov):
    half = bytes(2**25)
    content = archive({"op.pb": RELU, "grad_0.pb": half, "grad_1.pb": half})
    assert "limit of 64 MiB" in error(opcov, content)


def test_tensors_do_not_count_towards_the_limit(opcov):
    assert ops(opcov, archive({"op.pb": RELU, "inout.npz": bytes(2**26)})) == {"Relu"}


def test_other_compression_is_refused(opcov):
    assert "default method" in error(opcov, archive({"op.pb": RELU}, zipfile.ZIP_BZIP2))
