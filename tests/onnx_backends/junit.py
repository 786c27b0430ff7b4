"""Writes verdicts as JUnit XML."""

import re
from collections.abc import Mapping
from xml.etree import ElementTree

from tests.onnx_backends.verdict import Status, Verdict

_TAGS = {Status.FAILED: "failure", Status.UNTESTABLE: "skipped"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def junit_xml(backend: str, verdicts: Mapping[str, Verdict]) -> bytes:
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name=backend, tests=str(len(verdicts)))
    for name, verdict in verdicts.items():
        case = ElementTree.SubElement(suite, "testcase", name=name, classname=backend)
        if tag := _TAGS.get(verdict.status):
            end = ElementTree.SubElement(case, tag, message=_NOT_XML.sub("?", verdict.reason))
            end.text = _NOT_XML.sub("?", verdict.detail)
    for count, tag in (("failures", "failure"), ("skipped", "skipped")):
        suite.set(count, str(len(suite.findall(f"testcase/{tag}"))))
    ElementTree.indent(root)
    xml: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return xml
