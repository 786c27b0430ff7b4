"""Names that are rewritten by a rule, or that stand for several ops."""

import pytest

TORCH = "add add.Tensor add.Scalar add_.Tensor addmm mul.Tensor"
_STRICT_CSV = "--format=csv", "--fail-on=leftover"


def report(opcov, ops, kernels, *flags):
    opcov.write("ops.txt", ops.replace(" ", "\n"))
    opcov.write("k.csv", "op\n" + kernels.replace(" ", "\n"))
    return opcov("report", "--declared=ops.txt", "--kernels=cpu=k.csv", *_STRICT_CSV, *flags)


def registered(ended):
    rows = [line.split(",") for line in ended.out.splitlines()]
    return {f"{row[0]}:{row[1]}".removeprefix(":") for row in rows if row[3] == "registered"}


def test_a_name_stands_for_its_overloads_and_in_place_forms(opcov):
    ended = report(opcov, TORCH, "add mul", "--stands-for={op}.*", "--stands-for={op}_.*")
    assert registered(ended) == {"add", "add.Tensor", "add.Scalar", "add_.Tensor", "mul.Tensor"}
    assert ended.code == 0


@pytest.mark.parametrize("ops", [TORCH, TORCH.removeprefix("add ")])
def test_an_alias_can_be_a_glob(opcov, ops):
    opcov.write("aliases.csv", "name,op\nadd,add*\n")
    ended = report(opcov, ops, "add", "--aliases=aliases.csv")
    assert registered(ended) == set(ops.split()) - {"mul.Tensor"}
    assert ended.code == 0


def test_the_first_rule_that_matches_a_whole_name_applies(opcov):
    rules = ["Plus -> Add", r"(.+)Op -> \1", "Plus -> Svd", "Ex -> Svd"]
    ended = report(
        opcov, "Add Exp Svd", "Plus ExpOp", *(f"--option=kernels.rename={r}" for r in rules)
    )
    assert registered(ended) == {"Add", "Exp"}
    assert "2 of 4 options matched nothing" in ended.err


@pytest.mark.parametrize("domain", ["", "ai.onnx:"])
def test_a_vendors_op_does_not_join_the_standard_one(opcov, domain):
    rule = "--option=kernels.rename=Attention -> com.microsoft:Attention"
    ended = report(opcov, f"{domain}Add {domain}Attention", "Add Attention", rule)
    assert {op.removeprefix("ai.onnx:") for op in registered(ended)} == {
        "Add",
        "com.microsoft:Attention",
    }
    assert ",Attention,cpu,missing," in ended.out
    assert ended.code == 0


@pytest.mark.parametrize(
    "flag", ["--rename=Add", "--rename=( -> A", r"--rename=A -> \2", "--stands-for=a*"]
)
def test_a_bad_rule_is_refused(opcov, flag):
    assert report(opcov, "Add", "Add", flag).code == 2
