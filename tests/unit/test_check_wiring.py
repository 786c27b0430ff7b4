"""ONNX graphs whose values do not connect. onnxruntime 1.32 refuses the same ones."""

import pytest

from tests.unit.onnx_models import function, graph, model, node


def relus(*pairs, outputs="y:float"):
    return model(*(node("Relu", *pair.split(">")) for pair in pairs), outputs=outputs)


def branching(*inner, after=()):
    branch = {"g": graph(*inner, outputs="t:float"), "type": 5}
    choice = node("If", "c", "y", then_branch=branch, else_branch=branch)
    return model(choice, *after, inputs="x:float c:bool", outputs="y:float")


def calling(*inner):
    called = function("F", *inner, opset_import=[{"version": 13}])
    return model(node("local:F"), outputs="y:float", functions=[called])


CASES = {
    "in order": (relus("x>a", "a>y"), ""),
    "out of order": (relus("a>y", "x>a"), ""),
    "a cycle": (relus("y>a", "a>y"), "has a cycle"),
    "its own input": (relus("y>y"), "has a cycle: the value 'y'"),
    "a cycle that nothing uses": (relus("x>y", "b>a", "a>b"), "has a cycle"),
    "an undefined input": (relus("z>y"), "the value 'z' is used, and no node"),
    "an undefined output": (relus("x>a"), "the value 'y' is used, and no node"),
    "two nodes with one output": (relus("x>y", "x>y"), "'y' is defined twice"),
    "an input that a node makes": (relus("x>y", "y>x"), "'x' is defined twice"),
    "a branch that reads an outer value": (branching(node("Relu", "x", "t")), ""),
    "an undefined input in a branch": (branching(node("Relu", "z", "t")), "'z' is used"),
    "a cycle through a branch": (
        branching(node("Relu", "z", "t"), after=[node("Relu", "y", "z")]),
        "has a cycle",
    ),
    "an outer name that a branch takes": (
        branching(node("Relu", "x", "c"), node("Relu", "c", "t")),
        "'c' is defined twice",
    ),
    "a function": (calling(node("Relu")), ""),
    "an undefined input in a function": (calling(node("Relu", "z")), "local:F, the value 'z'"),
}


@pytest.mark.parametrize(("content", "flaw"), CASES.values(), ids=CASES)
def test_a_model_runs_only_if_its_values_connect(opcov, content, flaw):
    opcov.write("ops.csv", "op,domain,versions\nRelu,ai.onnx,13\nIf,ai.onnx,13\n")
    opcov.write("k.csv", "op,domain\nRelu,ai.onnx\nIf,ai.onnx\n")
    opcov.ok("report", "--declared=ops.csv", "--kernels=cpu=k.csv", "--output=r.json")
    ended = opcov("check", opcov.write("m.onnx", content), "--report=r.json")
    assert ended.code == (1 if flaw else 0)
    assert flaw in ended.out
