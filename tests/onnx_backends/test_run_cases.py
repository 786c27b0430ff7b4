"""The exit code, the log and the XML of a test target."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.onnx_backends.run_cases import report
from tests.onnx_backends.verdict import Status, Verdict


@pytest.fixture(autouse=True)
def xml(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    monkeypatch.setenv("XML_OUTPUT_FILE", str(tmp_path / "test.xml"))
    return tmp_path / "test.xml"


@pytest.mark.parametrize(
    ("status", "code", "tags"),
    [
        (Status.PASSED, 0, []),
        (Status.FAILED, 1, ["failure"]),
        (Status.UNTESTABLE, 1, ["skipped"]),
    ],
)
def test_each_case_has_an_element(xml: Path, status: Status, code: int, tags: list[str]) -> None:
    assert report("fake", {"test_a": Verdict(status), "test_b": Verdict(Status.PASSED)}) == code
    cases = ElementTree.parse(xml).iter("testcase")
    assert {case.get("name"): [end.tag for end in case] for case in cases} == {
        "test_a": tags,
        "test_b": [],
    }


def test_a_message_stays_text(xml: Path, capsys: pytest.CaptureFixture[str]) -> None:
    report("fake", {"test_a": Verdict(Status.FAILED, 'no <"op">', "a & \x1b")})
    [suite] = ElementTree.parse(xml).getroot()
    assert (suite.get("tests"), suite.get("failures")) == ("1", "1")
    [failure] = suite.iter("failure")
    assert (failure.get("message"), failure.text) == ('no <"op">', "a & ?")
    assert 'test_a: failed: no <"op">' in capsys.readouterr().out
