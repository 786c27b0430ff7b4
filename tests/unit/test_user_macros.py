"""Registration macros that the user describes, and the presets."""

import pytest


@pytest.fixture
def read(opcov):
    """Returns the versions and types of each registered op, by op and backend."""

    def read(text, macro, *flags, backend=""):
        path = f"{backend}={opcov.write('ops.cc', text)}"
        found = opcov.cells("--kernels", path, "--macro", macro, *flags)
        return {
            key: (cell["versions"], cell["types"])
            for key, cell in found.items()
            if cell["state"] == "registered"
        }

    return read


@pytest.mark.parametrize(
    ("macro", "call", "versions", "types"),
    [
        ("K(op, start, end, types)", "K(Add, 1, 4, float, int8)", "1-4", "float; int8"),
        ("K(op, types, start)", 'K("Add", {float, int8}, 7)', "7+", "float; int8"),
        ("K(op, type, type)", "K(Add, int8, float)", "", "(int8, float)"),
        ("K(_, op, _, version)", "K(f(a, b), Add, Impl<A, B>, 3)", "3", ""),
        ("K(op, ...)", "K(Add)", "", ""),
        ("K(op, ...)", 'K ( /* x, */ "A" "dd",\n a < b, "),")', "", ""),
        ("K(kOp{op}Id, List<types>)", "K(my::kOpAddId, List<bool, half>)", "", "bool; half"),
        ("K(Def(op, Since(start)))", "K(Def( Add , Since(2) ))", "2+", ""),
        ("K(Op(op).Since(start))", "K(Op(Add).Fast(1.5).Since(2))", "2+", ""),
        ("K(op) start=3 type=float", "K(Add)", "3+", "float"),
    ],
)
def test_descriptions(read, macro, call, versions, types):
    assert read(call, macro, backend="cpu") == {("Add", "cpu"): (versions, types)}


def test_domain_and_backend(opcov):
    path = opcov.write("ops.cc", 'K(GPU, "a.b", Add) K(GPU, kMine, Sub)')
    flags = ["--macro=K(backend, domain, op)", "--domain-constant=kMine=c.d"]
    found = opcov.cells("--kernels", path, *flags)
    assert {key: cell["domain"] for key, cell in found.items()} == {
        ("Add", "gpu"): "a.b",
        ("Sub", "gpu"): "c.d",
    }


def test_the_preprocessor_decides_what_is_a_call(opcov):
    text = """
#define K(op, since) Register(#op)
#define BOTH(op) ONE(op) ONE(op##Grad)
#define ONE(op) K(op, SINCE)
#define EACH(X) X(Listed)
#define UNUSED(op) K(Never, 1)
#define K_CPU(op) K(op, 1)
#define ON(device, op) K_##device(op)
BOTH(Add) EACH(ONE) ON(CPU, Pasted) NOT_K(No, 1)
// K(Commented, 1)
const char* s = "K(Quoted, 1)";
#if 0
K(Dead, 1)
#elif defined(FAST)
K(Fast, 2)
#endif
"""
    path = opcov.write("ops.cc", text)
    found = opcov.cells(f"--kernels=cpu={path}", "--macro=K(op, start)", "--define=SINCE=7")
    assert {op: (cell["versions"], cell["notes"]) for (op, _), cell in found.items()} == {
        "Add": ("7+", ""),
        "AddGrad": ("7+", ""),
        "Listed": ("7+", ""),
        "Pasted": ("1+", ""),
        "Fast": ("2+", "if defined(FAST)"),
    }


def test_tflite(read):
    text = """
  AddBuiltin(BuiltinOperator_ADD, Register_ADD(), /* min_version = */ 1,
             /* max_version = */ 4);
  AddBuiltin(tflite::BuiltinOperator_COS, Register_COS());
  resolver.AddBuiltin(BuiltinOperator_SIN, Register_SIN(), 2);
  AddCustom("my.op", custom::Register_MINE());
"""
    assert read(text, "tflite") == {
        (op, "tflite"): (versions, "")
        for op, versions in {"ADD": "1-4", "COS": "1", "SIN": "2", "my.op": "1"}.items()
    }


def test_tensorflow(read):
    text = """
REGISTER_KERNEL_BUILDER(Name("NoOp").Device(DEVICE_CPU), NoOp);
REGISTER_KERNEL_BUILDER(Name("Pick")
    .TypeConstraint<float>("T").HostMemory("i").Device(DEVICE_GPU).TypeConstraint<int32>("I"),
    PickOp<GPUDevice, float>);
#define CPU_KERNEL(T) \\
  REGISTER_KERNEL_BUILDER(Name("Relu").Device(DEVICE_CPU).TypeConstraint<T>("T"), Op<T>)
TF_CALL_half(CPU_KERNEL);
TF_CALL_INTEGRAL_TYPES(CPU_KERNEL);
REGISTER2(UnaryOp, GPU, "Abs", functor::abs, float, double);
#define REGISTER(D) REGISTER_KERNEL_BUILDER(Name("Own" #D).Device(DEVICE_##D), Op)
REGISTER(CPU);
"""
    assert read(text, "tensorflow") == {
        ("NoOp", "cpu"): ("", ""),
        ("Pick", "gpu"): ("", "(T=float, I=int32)"),
        ("Relu", "cpu"): ("", "half; int16; int32; int64; int8; uint16; uint32; uint64; uint8"),
        ("Abs", "gpu"): ("", "double; float"),
        ("OwnCPU", "cpu"): ("", ""),
    }


def test_caffe2(read):
    text = """
REGISTER_CPU_OPERATOR(Add, BinaryOp<Types<int, float>, CPUContext>);
REGISTER_CPU_OPERATOR_STR("Sum", SumOp);
REGISTER_CUDA_OPERATOR_WITH_ENGINE(Conv, FAST, ConvOp);
REGISTER_CUDNN_OPERATOR(Pool, PoolOp);
REGISTER_GRADIENT(Add, GetAddGradient);
"""
    assert set(read(text, "Caffe2")) == {
        ("Add", "cpu"),
        ("Sum", "cpu"),
        ("Conv", "cuda"),
        ("Pool", "cuda"),
    }


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("K(kName)", "'K(kName)' does not fit"),
        ('K("A", 1)', "does not fit"),
        ("FOR_ALL(K)", "K is passed to a macro"),
        ("FOR_ALL(NAMED)", "depends on FOR_ALL"),
    ],
)
def test_a_call_that_names_no_op_is_reported_and_not_guessed(read, caplog, line, problem):
    text = f'#define NAMED(x) K(#x)\nK("Add")\n{line}'
    assert set(read(text, 'K("op")', backend="cpu")) == {("Add", "cpu")}
    assert "ops.cc:3: " in caplog.text
    assert problem in caplog.text


def test_a_folder_is_searched_for_calls(opcov):
    opcov.write("src/a.cc", "K(Add)")
    opcov.write("src/k.h", "#define K(op) Register(#op)")
    opcov.write("src/b.cc", "int x;")
    assert set(opcov.cells("--kernels=cpu=src", "--macro=K(op)")) == {("Add", "cpu")}


@pytest.mark.parametrize(
    ("macro", "text", "problem"),
    [
        ("tflight", "", "neither a preset nor"),
        ("K(op", "", "neither a preset nor"),
        ("K(op, since)", "", "'since' is not a name"),
        ("K(op, X{since})", "", "'since' is not a name"),
        ("K(op, op)", "", "named twice"),
        ("K(_)", "", "no argument is named op"),
        ("K(..., op)", "", "only be the last"),
        ("K(op)", "// K(A)", "no live code here calls"),
        ("K(op)", "\nK(A, 1)", "ops.cc:2: 'K(A, 1)' does not fit"),
        ("K(op)", "\nK(A", "ops.cc:2: a parenthesis"),
        ("K(op)", "K(A) /*", "comment never ends"),
        ("K(op, start)", "K(A, kSince)", "ops.cc:1: 'kSince' is not a version"),
        ("K(op, backend)", "K(A, CPU) K(A, GPU)", "several backends (cpu, gpu)"),
        ("K(op)", "#define W(x) K(A) ALL(W)\nALL(W)", "limit of 100"),
    ],
)
def test_bad_input(opcov, macro, text, problem):
    path = opcov.write("ops.cc", text)
    assert problem in opcov.error("report", f"--kernels=cpu={path}", "--macro", macro)


def test_a_macro_with_no_backend_needs_one(opcov):
    path = opcov.write("ops.cc", "K(A)")
    assert "which backend" in opcov.error("report", "--kernels", path, "--macro=K(op)")


@pytest.mark.parametrize(
    "how", ["--macro=K(op, domain)", r"--pattern=K\((?P<op>\w+), (?P<domain>[\w:]+)"]
)
def test_domain_constants(opcov, how):
    opcov.write("k.cc", "K(Add, kOnnxDomain) K(Gelu, onnxruntime::kMSDomain) K(Own, kMyDomain)")
    message = opcov.error("report", "--kernels=x=k.cc", how)
    assert "k.cc:1: the domain constant 'kMyDomain' needs a --domain-constant" in message
    found = opcov.cells("--kernels=x=k.cc", how, "--domain-constant=kMyDomain=my")
    assert [cell["domain"] for cell in found.values()] == ["ai.onnx", "com.microsoft", "my"]


def test_a_backend_can_be_renamed_but_not_to_another_device(opcov):
    opcov.write("k/mul.hip", "REGISTER_HIP_OPERATOR(Mul, A);")
    assert list(opcov.cells("--kernels=amd=k", "--macro=caffe2")) == [("Mul", "amd")]
    assert "another backend (hip)" in opcov.error("report", "--kernels=cpu=k", "--macro=caffe2")


def test_a_macro_and_a_pattern_together_are_refused(opcov):
    inputs = "--kernels=x=" + opcov.write("k.cc", "K(Add)"), "--macro=K(op)", "--pattern=(?P<op>A)"
    assert "both are given" in opcov.error("report", *inputs)
