"""Every cell, against what torchgen, PyTorch's own parser, makes of the same file."""

import collections
import importlib
import sys

import pytest
import yaml

from tests.support import cells, data, opcov

__all__ = ["opcov"]

[YAML], [PORTABLE] = data("NATIVE_FUNCTIONS"), data("PORTABLE")
sys.path.append(str(YAML.parents[4]))
gen, model, generation = (
    importlib.import_module(f"torchgen.{name}")
    for name in ("gen", "model", "native_function_generation")
)
FUNCTIONS, INDICES = gen.parse_native_yaml(str(YAML), str(YAML.with_name("tags.yaml")))
ENTRIES = [each for each in FUNCTIONS if "generated" not in each.tags]
CORE = [each for each in ENTRIES if "core" in each.tags]
GROUPS = generation.pre_group_native_functions(FUNCTIONS)


def name(function):
    return str(function.func.name)


def expected(function, device):
    index = INDICES[model.DispatchKey.parse(device)].index
    if function.func.name in index or function.structured_delegate in index:
        return "registered", ""
    if function.has_composite_kernel:
        return "registered", "composite"
    return "missing" if device in ("CPU", "CUDA", "MPS") else "unknown", ""


def states(found):
    return {key: (c["state"], c["notes"]) for key, c in found.items() if c["kind"] == "declared"}


def test_the_example_agrees_op_by_op():
    found = states(cells(data("PYTORCH")[0].read_text()))
    devices = ("CPU", "CUDA", "MPS", "MTIA", "XPU")
    assert found == {(name(f), device): expected(f, device) for f in ENTRIES for device in devices}
    counts = collections.Counter(state for key, state in found.items() if key[1] == "MPS")
    assert list(map(counts.get, [("registered", ""), ("missing", "")])) == [890, 2584 - 2220]


@pytest.mark.parametrize(("flag", "functions"), [("--autogen", FUNCTIONS), ("--op-tag=core", CORE)])
def test_other_rows(opcov, flag, functions):
    found = states(opcov.cells(f"--kernels=MPS={YAML}", flag))
    assert found == {(name(f), "MPS"): expected(f, "MPS") for f in functions}


def test_the_own_kernels_of_every_other_key(opcov):
    keys = {
        str(k): v.index for k, v in INDICES.items() if str(k).startswith(("Sp", "Q", "N", "Mk"))
    }
    found = states(
        opcov.cells("--kernels", YAML, *(f"--dispatch-key={k}" for k in keys if keys[k]))
    )
    own = {key for key, state in found.items() if state == ("registered", "")}
    assert own == {(str(op), key) for key, index in keys.items() for op in index}


def test_a_folded_row_is_registered_if_an_overload_is(opcov):
    found = states(opcov.cells(f"--kernels=MPS={YAML}", "--fold-overloads"))
    overloads = collections.defaultdict(set)
    for each in ENTRIES:
        overloads[str(each.func.name.name), "MPS"].add(expected(each, "MPS")[0])
    assert {key: (state, "lacks" in notes) for key, (state, notes) in found.items()} == {
        key: (max(own), len(own) > 1) for key, own in overloads.items()
    }


def test_signatures_group_the_ops_as_torchgen_does():
    from opcov.families.pytorch import signatures

    groups = collections.defaultdict(set)
    for each in FUNCTIONS:
        schema = signatures.parse(str(each.func))
        assert schema.is_out == each.func.is_out_fn(), name(each)
        groups[schema.signature].add(name(each))
    theirs = {frozenset(map(name, group.values())) for group in GROUPS.values()}
    assert set(map(frozenset, groups.values())) == theirs


def test_executorch_has_the_core_ops_whose_out_variants_it_lists():
    entries = yaml.safe_load(PORTABLE.read_text())
    listed = {entry.get("op") or entry["func"].partition("(")[0] for entry in entries}
    copies = {
        name(group.view): group.view_copy
        for group in gen.get_grouped_by_view_native_functions(FUNCTIONS)
        if isinstance(group, model.NativeFunctionsViewGroup)
    }

    def state(function):
        # As in ExecuTorch's kernels/prim_ops/register_prim_ops.cpp.
        if name(function) in ("_local_scalar_dense", "sym_numel", "sym_size.int"):
            return "registered", "built in"
        if not any(each.type.is_tensor_like() for each in function.func.returns):
            return "missing", ""
        copy = copies.get(name(function))
        out = GROUPS[(copy or function).func.signature()].get(model.SchemaKind.out)
        if out and name(out) in listed:
            return "registered", "composite" if copy else ""
        return "missing", ""

    found = states(cells(data("EXECUTORCH")[0].read_text()))
    assert found == {(name(each), "executorch"): state(each) for each in CORE}
    assert list(found.values()).count(("registered", "")) == 156
