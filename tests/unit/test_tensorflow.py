"""TensorFlow's default device, and its type constraints."""

import json
import pathlib

import pytest


def kernel(op, device, chain=""):
    return f'REGISTER_KERNEL_BUILDER(Name("{op}").Device(DEVICE_{device}){chain}, Op<A, B>);\n'


def typed(type_, attribute="T"):
    return f'.TypeConstraint<{type_}>("{attribute}")'


@pytest.fixture
def cells(opcov):
    def cells(text, *flags, backend=""):
        path = f"--kernels={backend}={opcov.write('k.cc', text)}"
        return {
            key: " ".join(filter(None, (cell["state"], cell["types"], cell["notes"])))
            for key, cell in opcov.cells(path, "--macro=tensorflow", *flags).items()
        }

    return cells


@pytest.fixture
def diff(opcov):
    def diff(before, after):
        for name, text in (("a", before), ("b", after)):
            opcov.write("k.cc", text)
            opcov.ok("report", "--kernels=k.cc", "--macro=tensorflow", f"--output={name}.json")
        return opcov("diff", "a.json", "b.json")

    return diff


def test_a_kernel_that_moves_to_the_default_device_is_still_the_gpu_s(cells, diff):
    before, after = (kernel("Id", "CPU") + kernel("Id", device) for device in ("GPU", "DEFAULT"))
    assert cells(after) == {("Id", "cpu"): "registered", ("Id", "gpu"): "registered fallback"}
    assert diff(before, after).code == 0


def test_any_real_device_with_no_kernel_of_its_own_takes_the_default(cells):
    """In TensorFlow, NoOp has a default kernel and none for the CPU, and runs there."""
    text = kernel("NoOp", "DEFAULT") + "".join(
        kernel("X", d) for d in ("CPU", "TPU", "GPU_XLA_JIT")
    )
    assert {device: cell for (op, device), cell in cells(text).items() if op == "NoOp"} == {
        **dict.fromkeys(("cpu", "gpu", "tpu"), "registered fallback"),
        "gpu_xla_jit": "missing",
    }


def test_the_default_supplies_only_the_types_that_a_device_lacks(cells):
    text = kernel("Id", "CPU") + kernel("Id", "GPU", typed("float"))
    text += kernel("Id", "DEFAULT", typed("float")) + kernel("Id", "DEFAULT", typed("int32"))
    assert cells(text, "--fail-on=all", "--fail-on=leftover") == {
        ("Id", "cpu"): "registered",
        ("Id", "gpu"): "registered float; int32",
    }


def test_the_default_reaches_backends_that_the_user_names(opcov, cells):
    other = "--kernels=cuda=" + opcov.write("g.cc", kernel("Add", "GPU"))
    found = cells(kernel("Add", "CPU") + kernel("NoOp", "DEFAULT"), other, backend="host")
    assert {key for key, cell in found.items() if "fallback" in cell} == {
        ("NoOp", "cuda"),
        ("NoOp", "host"),
    }
    assert len(found) == 4
    assert cells(kernel("NoOp", "DEFAULT"), backend="default") == {
        ("NoOp", "default"): "registered"
    }


def test_an_unread_default_kernel_may_be_any_device_s(opcov, cells):
    other = "--kernels=" + opcov.write("g.cc", kernel("Add", "CPU"))
    unread = "REGISTER_KERNEL_BUILDER(Name(kOp).Device(DEVICE_DEFAULT), Op);"
    assert cells(kernel("NoOp", "DEFAULT") + unread, other)["Add", "gpu"] == "unknown"


@pytest.mark.parametrize(
    ("chain", "expected"),
    [
        (typed("int32", "Tidx") + '.HostMemory("a")' + typed("float"), "Tidx=int32 T=float"),
        ('\n .TypeConstraint< std::complex<float> > ( "T" )', "T=std::complex<float>"),
        (".template TypeConstraint<float>(kAttr)", "kAttr=float"),
        ('.TypeConstraint("T", {DT_FLOAT, DT_HALF,})' + typed("int8", "U"), "T=float|half U=int8"),
        ('.TypeConstraint("dtype", tensorflow::DT_INT32)', "dtype=int32"),
        ('.TypeConstraint("T", kTypes)', "unknown"),
        ('.TypeConstraint("T", AllTypes())', "unknown"),
    ],
)
def test_constraints_keep_their_names(opcov, chain, expected):
    opcov.write("k.cc", kernel("Op", "CPU", chain))
    report = json.loads(opcov.ok("report", "--kernels=k.cc", "--macro=tensorflow", "--format=json"))
    (found,) = report["rows"][0]["cells"][0]["registrations"]
    slots = [slot for whole in found.get("types", ()) for slot in whole["slots"]]
    spelled = " ".join(f"{slot['constraint']}={'|'.join(slot['types'])}" for slot in slots)
    assert ("unknown" if found.get("types_unknown") else spelled) == expected


def test_the_order_of_constraints_is_no_change_and_their_names_are(diff):
    first, second = typed("float"), typed("int32", "I")
    before = kernel("Op", "CPU", first + second)
    assert diff(before, kernel("Op", "CPU", second + first)).out == diff(before, before).out
    assert diff(before, kernel("Op", "CPU", typed("float", "I") + typed("int32"))).code == 1


def test_a_report_whose_constraints_have_no_names_still_compares(opcov):
    opcov.write("k.cc", kernel("Op", "CPU", typed("float") + typed("int32", "I")))
    opcov.write("k.csv", 'op,types\nOp,"(float, int32)"\n')
    opcov.ok("report", "--kernels=cpu=k.csv", "--output=a.json")
    opcov.ok("report", "--kernels=k.cc", "--macro=tensorflow", "--output=b.json")
    opcov.ok("diff", "a.json", "b.json")


def test_a_baseline_of_the_first_release_has_a_column_for_the_default_device(opcov):
    """A table of kernels gives the columns that the preset gave then."""
    table = "op,backend\nId,cpu\nId,default\nNoOp,default\nOwn,cpu\nOwn,gpu\nOwn,default\n"
    opcov.ok("report", "--kernels", opcov.write("k.csv", table), "--output=old.json")
    opcov.ok("ratchet", "old.json", "--baseline=baseline.json", "--update")
    rows = (row.split(",") for row in table.split()[1:])
    text = "".join(kernel(op, device.upper()) for op, device in rows)

    def ratchet(text):
        source = opcov.write("k.cc", text)
        opcov.ok("report", "--kernels", source, "--macro=tensorflow", "--output=new.json")
        return opcov("ratchet", "new.json", "--baseline=baseline.json")

    assert ratchet(text).code == 0
    as_of_0_2 = json.loads(pathlib.Path("new.json").read_text())
    for backend in as_of_0_2["backends"]:
        del backend["falls_back_to"]
    opcov.ok("ratchet", opcov.write("0.2.json", json.dumps(as_of_0_2)), "--baseline=baseline.json")
    lost = ratchet(text.replace(kernel("Id", "DEFAULT"), ""))
    assert lost.code == 1
    assert "1 regression" in lost.out


def test_a_device_can_be_a_string(cells):
    text = kernel("Id", "NPU").replace("DEVICE_NPU", '"NPU"')
    assert cells(text) == {("Id", "npu"): "registered"}


@pytest.mark.parametrize("label", ['.Label("x")', " . Label( mkl::kLabel )"])
def test_a_kernel_with_a_label_is_not_the_op_s_default(opcov, cells, diff, label):
    other = kernel("Add", "CPU")
    assert diff(other + kernel("Id", "CPU"), other + kernel("Id", "CPU", label)).code == 1
    opcov.write("ops.txt", "Id")
    found = cells(kernel("Id", "CPU", label), "--declared=ops.txt", "--fail-on=leftover")
    assert found == {("Id", "cpu"): "missing"}
    assert cells(kernel("Id", "CPU", '.Label("")')) == {("Id", "cpu"): "registered"}


@pytest.mark.parametrize(
    ("before", "after", "code"),
    [
        ("K(Eigen::half)", "TF_CALL_half(K)", 0),
        ("K(Eigen::bfloat16) K(::tensorflow::int64)", "TF_CALL_bfloat16(K) K(int64_t)", 0),
        ("K(std::complex<float>) K(complex128)", "TF_CALL_COMPLEX_TYPES(K)", 0),
        ("K(Variant) K(ResourceHandle)", "TF_CALL_variant(K) TF_CALL_resource(K)", 0),
        ("K(tstring)", "TF_CALL_string(K)", 0),
        ("K(float) K(int32)", "TF_CALL_REAL_NUMBER_TYPES(K)", 0),
        ("TF_CALL_NUMBER_TYPES(K)", "TF_CALL_ALL_TYPES(K)", 0),
        ("K(float) K(int32)", "TF_CALL_REAL_NUMBER_TYPES_NO_INT32(K)", 1),
        ("TF_CALL_ALL_TYPES(K)", "TF_CALL_NUMBER_TYPES(K)", 1),
    ],
)
def test_types_compare_however_they_are_written(diff, before, after, code):
    wrapper = "#define K(t) " + kernel("Op", "CPU", typed("t"))
    assert diff(wrapper + before, wrapper + after).code == code
