"""The providers that register without a table of classes, or beside one."""

import pytest

from tests.unit.kernel_tables import entry, schemas, table
from tests.unit.ort_sources import (
    BINARY,
    CAST,
    DFT,
    DIRECTML,
    LOOP,
    SINCE,
    definition,
    kernels,
    report,
)


def provider(opcov, statements, parameters=""):
    """The statements start on line 12."""
    opcov.write(
        "src/gpu_execution_provider.cc",
        f"Status RegisterAll(KernelRegistry& r{parameters}) {{\n"
        f"{table(entry('Abs', provider='Gpu'))}{LOOP}\n{statements}\n  return Status::OK();\n}}\n"
        + definition("Abs", {}, provider="Gpu"),
    )


def state(opcov, op):
    declared = opcov.write("ops.h", schemas(Abs=[1], Cast=[25], Sub=[7]))
    return opcov.cells("--kernels=src", "--declared", declared)[op, "gpu"]["state"]


@pytest.mark.parametrize(
    ("statements", "parameters", "expected"),
    [
        ("r.Register(CreateCast(25));", "", ["Cast 25+ T=float"]),
        (
            "for (int n : {6, 9}) r.Register(CreateCast(n, true));",
            "",
            [f"Cast {n}+ T=float|int64" for n in (6, 9)],
        ),
        ("if (HasCast()) r.Register(CreateCast(25));", "", ["Cast 25+ T=float if HasCast()"]),
        ("#ifdef X\nr.Register(CreateCast(25));\n#endif", "", ["Cast 25+ T=float if defined(X)"]),
        ("#if 0\nr.Register(CreateCast(25));\n#endif", "", []),
        (
            "r.Register(CreateCast(25, wide));",
            ", bool fast, bool wide",
            ["Cast 25+ T=float if !wide", "Cast 25+ T=float|int64 if wide"],
        ),
        ("RegisterBinary(r);", "", ["And 1-6 T=bool", "And 7+ T=bool"]),
        (
            f"if (wide) {{\n r.Register({entry('Neg', provider='Gpu')}()); }}",
            ", bool wide",
            ["Neg 1+ unknown (no definition was read) if wide"],
        ),
    ],
)
def test_helpers_are_followed(opcov, statements, parameters, expected):
    provider(opcov, statements, parameters)
    opcov.write("src/cast.cc", CAST)
    opcov.write("src/binary.cc", BINARY)
    assert kernels(opcov) == ["gpu Abs 1+", *(f"gpu {line}" for line in expected)]
    assert state(opcov, "Sub") == "missing"
    assert "overlap" not in opcov("lint", "--kernels=src").out


def test_a_helpers_kernel_is_placed_where_it_is_named(opcov):
    provider(opcov, "RegisterBinary(r);")
    opcov.write("src/binary.cc", BINARY)
    [row] = (row for row in report(opcov)["rows"] if row["op"]["name"] == "And")
    origin = row["cells"][0]["registrations"][0]["origin"]
    assert (origin["file"], origin["line"]) == ("src/binary.cc", 13)


@pytest.mark.parametrize(
    "statement",
    [
        "r.Register(CreateCastKernelInfo(25));",
        "ORT_THROW_IF_ERROR(AddMore(r));",
        "REGISTER_CASTS(r);",
        "r.AddKernel(Describe());",
        "for (int n = 6; n < 9; ++n) r.Register(CreateCast(n));",
        "r.Register(CreateCast(Newest()));",
        "for (auto n : Versions()) { r.Register(CreateCast(n)); }",
    ],
)
def test_a_registration_that_cannot_be_read_makes_absent_ops_unknown(opcov, caplog, statement):
    provider(opcov, statement)
    opcov.write("src/cast.cc", CAST)
    opcov.write("src/cpu.cc", table(entry("Abs")))
    assert [state(opcov, op) for op in ("Abs", "Cast")] == ["registered", "unknown"]
    assert "gpu_execution_provider.cc:12: cannot tell what this registers" in caplog.text
    assert opcov.cells("--kernels=src", "--declared=ops.h")["Cast", "cpu"]["state"] == "missing"


@pytest.mark.parametrize("form", ["{}", "void f() {{ {} }}", "void f(Options o) {{ {} }}"])
def test_so_does_one_outside_any_function_with_a_registry(opcov, form):
    opcov.write(
        "src/k.cc", table(entry("Abs", provider="Gpu")) + form.format("r.Register(CreateCast(25));")
    )
    assert state(opcov, "Cast") == "unknown"
    opcov.write("src/cast.cc", CAST)
    assert state(opcov, "Cast") == "registered"


def test_other_loops_over_a_table_and_absent_contrib_kernels_leave_it_complete(opcov):
    provider(
        opcov,
        "for (int i = 0; i < n; ++i) r.Register(table[i]());\n"
        "Walk(table, r); RegisterGpuContribKernels(r);",
    )
    assert state(opcov, "Cast") == "missing"
    opcov.write("ms.csv", "op,domain\nGelu,com.microsoft\n")
    assert opcov.cells("--kernels=src", "--declared=ms.csv")["Gelu", "gpu"]["state"] == "unknown"


def test_a_table_that_only_dead_code_calls_does_not_count(opcov):
    provider(opcov, "#ifdef ENABLE_TRAINING_OPS\nRegisterTrainingKernels(r);\n#endif")
    grad = entry("AbsGrad", provider="Gpu")
    opcov.write(
        "src/training.cc",
        f"class {grad.partition('<')[2][:-1]};\n"
        f"Status RegisterTrainingKernels(KernelRegistry& r) {{\n{table(grad)}{LOOP}}}",
    )
    assert kernels(opcov, "--preset=onnxruntime") == ["gpu Abs 1+"]
    assert len(kernels(opcov, "--preset=onnxruntime", "--define=ENABLE_TRAINING_OPS")) == 2


def test_the_preset_searches_only_cpp(opcov):
    provider(opcov, "")
    opcov.write("src/results.csv", "op,backend\nAdd,other\n")
    assert kernels(opcov, "--preset=onnxruntime") == ["gpu Abs 1+"]


def test_directmls_table(opcov, caplog):
    opcov.write("src/OperatorRegistration.cpp", DIRECTML)
    opcov.write("src/Dft.h", DFT)
    assert kernels(opcov) == ["dml DFT 20+ T1=float16"]
    assert "OperatorRegistration.cpp:17: cannot tell what this registers" in caplog.text
    opcov.write("src/OperatorVersions.h", SINCE)
    assert kernels(opcov) == [
        "dml Abs 13+ I=int8 T=float|int8",
        "dml Abs 6+ I=int8 T=float|int8",
        "dml DFT 20+ T1=float16",
        "dml Size 13+ I=int8 T=seq(tensor(float))|float|int8 if DML_TARGET_VERSION >= 0x6400",
    ]
    # Its rows have no way to say where they end.
    assert opcov.ok("lint", "--kernels=src") == ""


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("providers/npu/builders/op_builder_factory.cc", 'CreateUnaryOpBuilder("Abs", *this);'),
        ("factory.h", 'namespace onnxruntime::npu {\nREGISTER_OP_BUILDER("Abs", AbsOpBuilder),}'),
        (
            "providers/npu/data_ops.cc",
            'std::vector<SupportedOp> ops = {{"Abs", V_1, {"CPU", "GPU"}}, {"Abs", V_2, {"NPU"}}};',
        ),
        ("providers/npu/ops.cc", 'npu_ops_map_.emplace(std::make_pair("Abs", New()));'),
    ],
)
def test_op_builders(opcov, caplog, file, text):
    opcov.write(f"src/{file}", f'{text}\n// CreateUnaryOpBuilder("Sub", *this);')
    opcov.write(
        "src/providers/npu/npu_execution_provider.cc", table(entry("MemcpyToHost", provider="Npu"))
    )
    declared = "--declared", opcov.write("ops.h", schemas(Abs=[6, 13], Sub=[7]))
    first, second = (row["cells"][0] for row in report(opcov, *declared)["rows"])
    assert (first["backend"], first["state"], first["run_time"]) == ("npu", "REGISTERED", True)
    assert (len(first["registrations"]), second["state"], caplog.text) == (1, "MISSING", "")
    assert "decides at run time" in opcov.ok("report", "--kernels=src", "--layout=kernels")


def test_a_builder_stands_for_its_name_in_each_domain(opcov):
    opcov.write(
        "src/providers/npu/f.cc", 'CreateAOpBuilder("Gelu", r); CreateAOpBuilder("QGemm", r);'
    )
    opcov.write("ops.csv", "op,domain\nGelu,ai.onnx\nGelu,com.microsoft\nQGemm,com.microsoft\n")
    assert kernels(opcov, "--declared=ops.csv") == [
        "npu Gelu",
        "npu com.microsoft:Gelu",
        "npu com.microsoft:QGemm",
    ]


def test_a_builder_whose_op_is_not_written_out_makes_absent_ops_unknown(opcov):
    opcov.write("src/providers/gpu/f.cc", 'CreateAOpBuilder("Abs", r);\nCreateAOpBuilder(name, r);')
    assert state(opcov, "Cast") == "unknown"
