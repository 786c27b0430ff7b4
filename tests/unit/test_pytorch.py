"""`native_functions.yaml` and ExecuTorch's lists. tests/examples/pytorch has the real files."""

# ruff: noqa: E501

import json

import pytest
import yaml

NATIVE = """\
- func: add.Tensor(Tensor self, Tensor other, *, Scalar alpha=1) -> Tensor
  structured_delegate: add.out
  dispatch:
    SparseCPU, SparseMPS: add_sparse
  tags: [core, pointwise]

- func: add.out(Tensor self, Tensor other, *, Scalar alpha=1, Tensor(a!) out) -> Tensor(a!)
  structured: True
  ufunc_inner_loop:
    Generic: add (All)
  dispatch:
    QuantizedCPU: add_quantized
    XPU: add_xpu

- func: max(Tensor self) -> Tensor
  dispatch:
    CPU, MPS: max

- func: max.dim(Tensor self, int dim) -> (Tensor values, Tensor indices)
  dispatch:
    CPU: max_dim
  tags: core

- func: max.dim_max(Tensor self, int dim, *, Tensor(a!) max, Tensor(b!) i) -> (Tensor(a!), Tensor(b!))
  dispatch:
    CUDA: max_out

- func: linear(Tensor input) -> Tensor
  autogen: linear.out

- func: ones(int[2] size=[1, 1], *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  dispatch:
    CompositeExplicitAutograd: ones
  autogen: ones.out
  tags: core

- func: nested(Tensor self) -> Tensor
  dispatch:
    CompositeImplicitAutogradNestedTensor: nested
    NestedTensorCUDA: nested_cuda

- func: python_only(Tensor self) -> Tensor
  dispatch: {}

- func: t(Tensor(a) self) -> Tensor(a)
  tags: core

- func: t_copy(Tensor self) -> Tensor
  dispatch:
    CompositeExplicitAutogradNonFunctional: t_copy
  autogen: t_copy.out

- func: sym_numel(Tensor self) -> SymInt
  tags: core
"""
KERNEL = "  kernels:\n    - arg_meta: null\n      kernel_name: torch::k\n"
OWN, COMPOSITE = "registered", "registered composite"


def column(opcov, *flags, backend="MPS", native=NATIVE):
    opcov.write("n.yaml", native)
    found = opcov.cells(*flags).items()
    return {op: f"{c['state']} {c['notes']}".strip() for (op, b), c in found if b == backend}


def executorch(opcov, text, *flags):
    kernels = "--kernels", opcov.write("f.yaml", text)
    return column(
        opcov, "--declared=n.yaml", "--op-tag=core", *kernels, *flags, backend="executorch"
    )


def listing(*ops):
    return "".join(f"- {'func' if '(' in op else 'op'}: {op}\n{KERNEL}" for op in ops)


@pytest.mark.parametrize("declared", [[], ["--declared=n.yaml"]])
def test_a_device_has_its_own_kernels_and_the_composites(opcov, declared, caplog):
    assert column(opcov, *declared, "--kernels=n.yaml") == {
        **dict.fromkeys(["add.Tensor", "add.out", "max.dim", "max.dim_max"], "missing"),
        **dict.fromkeys(["nested", "python_only"], "missing"),
        **dict.fromkeys(["linear", "ones", "t", "t_copy", "sym_numel"], COMPOSITE),
        "max": OWN,
    }
    assert {backend for _, backend in opcov.cells("--kernels=n.yaml")} == {
        "CPU",
        "CUDA",
        "MPS",
        "XPU",
    }
    assert not caplog.text


@pytest.mark.parametrize(
    ("key", "op", "expected"),
    [
        ("CUDA", "add.Tensor", OWN),
        ("Meta", "add.Tensor", OWN),
        ("SparseMPS", "add.Tensor", OWN),
        ("SparseMPS", "add.out", "missing"),
        ("SparseMPS", "ones", COMPOSITE),
        ("SparseMPS", "t_copy", "missing"),
        ("QuantizedCPU", "add.Tensor", COMPOSITE),
        ("NestedTensorCUDA", "ones", "missing"),
        ("NestedTensorCUDA", "linear", COMPOSITE),
        ("XPU", "add.Tensor", OWN),
        ("XPU", "max", "unknown"),
    ],
)
def test_a_dispatch_key(opcov, key, op, expected):
    flags = "--kernels=n.yaml", f"--dispatch-key={key.lower()}"
    assert column(opcov, *flags, backend=key)[op] == expected


def test_a_file_of_one_device_is_all_that_it_has(opcov):
    native = "- func: a() -> ()\n  dispatch:\n    XPU: a\n- func: b() -> ()\n  dispatch: {}\n"
    found = column(opcov, "--kernels=n.yaml", backend="XPU", native=native)
    assert found == {"a": OWN, "b": "missing"}


def test_origins_are_lines(opcov):
    opcov.write("n.yaml", NATIVE)
    rows = json.loads(opcov.ok("report", "--kernels=cpu=n.yaml", "--format=json"))["rows"]
    row = next(row for row in rows if row["op"]["name"] == "max.dim")
    assert [row["origins"][0]["line"], row["cells"][0]["registrations"][0]["origin"]["line"]] == [
        19,
        21,
    ]


def test_tags_and_autogen_choose_the_rows(opcov):
    core = column(opcov, "--declared=n.yaml", "--kernels=n.yaml", "--option=declared.op_tags=core")
    assert list(core) == ["add.Tensor", "max.dim", "ones", "sym_numel", "t"]
    more = column(opcov, "--kernels=n.yaml", "--autogen").keys() - column(opcov, "--kernels=n.yaml")
    assert more == {"ones.out", "t_copy.out"}
    flags = "--declared=n.yaml", "--kernels=n.yaml", "--option=declared.autogen=true"
    assert column(opcov, *flags)["ones.out"] == COMPOSITE
    assert "linear" not in column(opcov, "--kernels=n.yaml", "--exclude-op=lin*")


def test_overloads_fold_into_a_row_that_names_those_that_are_lacking(opcov):
    found = column(opcov, "--kernels=n.yaml", "--fold-overloads")
    assert (found["max"], found["add"]) == ("registered lacks max.dim, max.dim_max", "missing")
    # The overload of `max` that MPS has is not of Core ATen.
    assert (
        column(opcov, "--kernels=n.yaml", "--fold-overloads", "--op-tag=core")["max"] == "missing"
    )


def test_other_inputs_can_spell_ops_as_pytorch_prints_them(opcov, caplog):
    opcov.write("mine.txt", "aten::add\naten.max.default\ntorch.ops.aten.max.dim\n")
    found = column(opcov, "--declared=mine.txt", "--kernels=n.yaml", backend="CUDA")
    assert found == {"add": OWN, "max": "missing", "max.dim": "missing"}
    assert not caplog.text


def test_executorch_pairs_by_signature(opcov, caplog):
    found = executorch(
        opcov, listing("max.dim_max", "ones.out", "t_copy.out", "my::op.out() -> ()")
    )
    assert found == {
        "add.Tensor": "missing",
        "max.dim": OWN,
        "ones": OWN,
        "sym_numel": "registered built in",
        "t": COMPOSITE,
        "my::op.out": OWN,
    }
    assert not caplog.text


def test_executorch_can_state_an_out_variant_of_its_own(opcov, caplog):
    own = "aten::max.mine(Tensor self, int dim, *, Tensor(a!) a, Tensor(b!) b) -> ()"
    found = executorch(opcov, listing(own, "add.Tensor_out") + "- op: ones.out\n")
    assert (found["max.dim"], found["add.Tensor"]) == (OWN, "unknown")
    assert "ones.out has no kernel" in caplog.text
    assert "joined no declared op: add.Tensor_out" in caplog.text


def test_executorch_types(opcov):
    kernel = "  kernels:\n  - arg_meta: {self: [T0, D0], out: [T0, D0]}\n    kernel_name: k\n"
    executorch(opcov, f"- op: add.out\n  type_alias:\n    T0: [Double, Float]\n{kernel}")
    found = opcov.cells("--declared=n.yaml", "--kernels=lean=f.yaml")
    assert found["add.Tensor", "lean"]["types"] == "Double; Float"


def test_executorch_needs_schemas_to_pair_by(opcov):
    flags = (
        opcov.write("ops.txt", "add.Tensor\n"),
        "--kernels",
        opcov.write("f.yaml", listing("add.out")),
    )
    assert "Give PyTorch's native_functions.yaml" in opcov.error("report", "--declared", *flags)
    assert "Give it as kernels" in opcov.error("report", "--declared=f.yaml")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + NATIVE.replace("\n", "\r\n"),
        "---\n# A title\n\n" + NATIVE.replace(", Sparse", ",Sparse").replace("True", "true"),
        NATIVE.replace("- func: max(", "---\n- func: max("),
        yaml.safe_dump(yaml.safe_load(NATIVE), width=30),
    ],
)
def test_a_file_as_it_may_be_saved(opcov, text):
    opcov.write("ops/other.yaml", "name: a workflow\n")
    opcov.write("ops/n.yml", text)
    assert column(opcov, "--kernels=ops") == column(opcov, "--kernels=n.yaml")


def test_pyyaml_needs_no_c_extension(opcov, monkeypatch):
    with_c = column(opcov, "--kernels=n.yaml")
    monkeypatch.delattr(yaml, "CSafeLoader", raising=False)
    assert column(opcov, "--kernels=n.yaml") == with_c


def test_a_misspelled_key_is_refused_and_a_new_one_is_named(opcov, caplog):
    opcov.write("n.yaml", NATIVE.replace("dispatch: {}", "dispach: {}"))
    message = opcov.error("report", "--kernels=n.yaml")
    assert "n.yaml:43: the key 'dispach' is not known\n  Did you mean dispatch?" in message
    column(opcov, "--kernels=n.yaml", native=NATIVE.replace("dispatch: {}", "novelty: 1"))
    assert "n.yaml:43: the key 'novelty' is not known" in caplog.text


A = "- func: a() -> ()\n"


@pytest.mark.parametrize(
    ("text", "flag", "message"),
    [
        (A + "\tdispatch: x", "", ":2: this is not valid YAML"),
        (A + "  x: \x07", "", ":2: this is not valid YAML"),
        (A + "  func: b() -> ()", "", ":2: the key 'func' is already on line 1"),
        (A + A, "", ":2: a already has an entry, on line 1"),
        (A + "- func: b(Tensor", "", ":2: 'b(Tensor' names no op"),
        (A + "- b", "", ":1: the entry after this one is not a mapping"),
        (A + "- name: b", "", ":2: this entry names no op"),
        (A + "  dispatch: CPU", "", ":2: 'dispatch' is not a mapping"),
        (A + "  dispatch:\n    CPU:", "", ":3: 'CPU' gives no kernel"),
        (A + "  dispatch:\n  CPU: a", "", ":2: `dispatch` is empty"),
        (
            A + "  structured_delegate: b\n  dispatch: {CPU: a}",
            "",
            ":2: the delegate b has no entry",
        ),
        (A + "  x: &a [1]\n  y: *a", "", ":3: opcov does not follow YAML aliases"),
        (A + "  x: " + "[" * 100, "", ":2: YAML nests deeper than the limit of 20"),
        (A + "#" * 2**24, "", "limit of 16 MiB"),
        (
            A + "  dispatch: {}\n  autogen: " + "b, " * 17,
            "",
            ":3: this names more ops than the limit",
        ),
        (A + "  dispatch:\n" + "".join(f"    K{n}: a\n" for n in range(257)), "", "limit of 256"),
        ("a: b", "", "not a list of ops"),
        ("# Nothing\n", "", "found no registrations"),
        (A, "", "no op here has a kernel for a device"),
        (NATIVE, "--op-tag=cor", "Did you mean core?"),
        (NATIVE, "--dispatch-key=CUDAA", "Did you mean CUDA?"),
    ],
    ids=lambda value: value[-24:],
)
def test_bad_input(opcov, text, flag, message):
    assert message in opcov.error("report", "--kernels", opcov.write("n.yaml", text), *flag.split())


@pytest.mark.parametrize("key", ["Math", "DefaultBackend"])
def test_a_composite_key_s_former_name_is_no_device(opcov, key):
    entry = "- func: {}(Tensor self) -> Tensor\n  dispatch:\n    {}: kernel\n"
    opcov.write("old.yaml", entry.format("a", "CPU") + entry.format("b", key))
    found = opcov.cells("--kernels=old.yaml")
    assert {place: (cell["state"], cell["notes"]) for place, cell in found.items()} == {
        ("a", "CPU"): ("registered", ""),
        ("b", "CPU"): ("registered", "composite"),
    }


def test_ops_with_another_tag_are_accounted_for_as_filtered_out(opcov):
    given = "--declared", opcov.write("n.yaml", NATIVE), "--op-tag=core"
    accounts = json.loads(opcov.ok("report", *given, "--format=json"))["accounts"]
    assert {left["problem"] for each in accounts for left in each.get("leftovers", ())} == {
        "are of ops that are private or filtered out"
    }


def test_executorch_has_built_in_only_what_its_runtime_registers(opcov):
    stride = "- func: sym_stride.int(Tensor self, int dim) -> SymInt\n  tags: core\n"
    flags = "--declared=n.yaml", "--kernels", opcov.write("f.yaml", listing("ones.out"))
    found = column(opcov, *flags, backend="executorch", native=NATIVE + stride)
    assert (found["sym_numel"], found["sym_stride.int"]) == ("registered built in", "missing")


def test_executorch_s_list_of_aten_s_own_kernels_names_only_ops(opcov, caplog):
    text = "- op: add.out\n- op: ones.out\n  cpp_no_default_args: [x]\n- op: add.out\n"
    found = executorch(opcov, text, "--fail-on=all")
    assert (found["add.Tensor"], found["ones"], found["max.dim"]) == (OWN, OWN, "missing")
    assert not caplog.text


@pytest.mark.parametrize(
    ("orders", "code"),
    [("[0, 1, 2, 3]", 0), ("[[0, 2, 3, 1], [0, 1, 2, 3]]", 0), ("[[0, 2, 3, 1]]", 1)],
)
def test_executorch_s_dim_orders_are_part_of_what_a_kernel_takes(opcov, orders, code):
    opcov.write("n.yaml", NATIVE)
    for name, own in (("old", "[[0, 1, 2, 3]]"), ("new", orders)):
        text = (
            f"- op: add.out\n  type_alias: {{T0: [Float]}}\n  dim_order_alias: {{{name}: {own}}}\n"
            f"  kernels:\n  - arg_meta: {{self: [T0, {name}]}}\n    kernel_name: k\n"
        )
        inputs = "--declared=n.yaml", "--kernels", opcov.write("f.yaml", text)
        opcov.ok("report", *inputs, f"--output={name}.json")
    assert opcov("diff", "old.json", "new.json").code == code
