"""The types of ONNX Runtime's kernels, from their definitions in other files."""

import pytest

from tests.unit.kernel_tables import entry, table
from tests.unit.ort_sources import CONTROL, DATA_TYPES, ENABLED, LISTS, definition, kernels, tensor


@pytest.fixture
def types(opcov):
    opcov.write("src/cpu/cpu_execution_provider.cc", table(entry("Abs")))
    opcov.write("src/framework/lists.h", LISTS)
    opcov.write("src/framework/data_types.cc", DATA_TYPES)

    def types(value, before="", *flags):
        opcov.write("src/cpu/math/abs.cc", f"{before}\n{definition('Abs', {'T': value})}")
        [line] = kernels(opcov, *flags)
        return line.removeprefix("cpu Abs 1+ ")

    return types


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (tensor("float"), "float"),
        (tensor("std::string"), "string"),
        (tensor("Mask"), "uint32"),
        (f"{{{tensor('bool')}, {tensor('Int4x2')},}}", "bool|int4"),
        (f"std::vector<MLDataType>{{{tensor('double_t')}}}", "double"),
        (f"std::vector<MLDataType>({{{tensor('int')}}})", "int32"),
        ("BuildKernelDefConstraints<int64_t, BFloat16>()", "bfloat16|int64"),
        ("BuildKernelDefConstraints<SMALL, float>()", "float|int8|uint8"),
        ("BuildKernelDefSparseConstraints<float>()", "sparse_tensor(float)"),
        ("BuildKernelDefConstraintsFromTypeList<lists::Wide>()", "double|float|float16"),
        (
            "BuildKernelDefConstraintsFromTypeList<mp_remove<lists::Wide, float>>()",
            "double|float16",
        ),
        ("DataTypeImpl::AllFloats()", "float|float16"),
        ("DataTypeImpl::AllFloatsAndSequences()", "seq(tensor(float))|float|float16"),
        ("DataTypeImpl::GetType<std::map<int64_t, float>>()", "map(int64,tensor(float))"),
        (
            "DataTypeImpl::GetType<std::vector<std::map<std::string, float>>>()",
            "seq(map(string,tensor(float)))",
        ),
    ],
)
def test_a_constraint(types, value, expected):
    assert types(value) == f"T={expected}"


def test_a_files_own_helper_hides_anothers(opcov, types):
    helper = "std::vector<MLDataType> Own() {{ return {{{}}}; }}"
    opcov.write("src/cpu/math/other.cc", helper.format(tensor("bool")))
    assert types("Own()", helper.format(tensor("float"))) == "T=float"
    assert types("Own()") == "T=bool"


@pytest.mark.parametrize("start", ["const std::vector<MLDataType> own", "const auto own"])
def test_a_constant(types, start):
    assert types("own", f"\n{start} = BuildKernelDefConstraints<bool>();") == "T=bool"


def test_type_control(opcov, types):
    default = (
        f"ORT_SPECIFY_OP_KERNEL_ARG_DEFAULT_TYPE_LIST_ALL_OPSETS({CONTROL}, Input, 0, lists::Wide);"
    )
    required = f"ORT_SPECIFY_OP_KERNEL_ARG_REQUIRED_TYPES_ALL_OPSETS({CONTROL}, Input, 0, double);"
    assert types(ENABLED, default + required) == "T=double|float|float16"
    opcov.write("src/overrides.inc", "ORT_SPECIFY_OP_KERNEL_GLOBAL_ALLOWED_TYPES(float, bool);")
    assert types(ENABLED, default + required) == "T=double|float"


@pytest.mark.parametrize(
    ("value", "before", "why"),
    [
        ("Elsewhere()", "", "the definition of Elsewhere was not read"),
        (tensor("Novel"), "", "the definition of Novel was not read"),
        (ENABLED, "", "the default types for"),
        (
            f"{{{tensor('float')},\n#ifdef X\n{tensor('bool')}\n#endif\n}}",
            "",
            "depends on defined(X)",
        ),
        ("BuildKernelDefConstraintsFromTypeList<lists::Newest>()", "", "Newest has several"),
        ("BuildKernelDefConstraintsFromTypeList<A>()", "using A = TypeList<A>;", "by itself"),
        ("F()", "std::vector<MLDataType> F() { return F(); }", "past the limit"),
        *(
            (
                "F()",
                f"std::vector<MLDataType> F() {{ auto v = AllFloats(); {code} return v; }}",
                why,
            )
            for code, why in (
                (f"if (HasGpu()) v.push_back({tensor('bool')});", "depends on HasGpu()"),
                ("if (HasGpu()) return {};", "depends on HasGpu()"),
                ("Widen(v);", "Widen was not read"),
                ("v.pop_back();", "cannot follow pop_back"),
                ("while (v.size() > 1) v.pop_back();", "cannot follow"),
                ("v[0] = Other();", "cannot follow"),
                (f"\n#if X\nv.push_back({tensor('bool')});\n#endif\n", "depends on X"),
            )
        ),
    ],
)
def test_what_cannot_be_followed_is_unknown_and_says_where(types, caplog, value, before, why):
    found = types(value, before)
    assert found.startswith(f"unknown (at src/cpu/math/abs.cc:{before.count(chr(10)) + 2}, ")
    assert why in found
    assert "the types of Abs are not known" in caplog.text


def test_the_preset_settles_build_options_and_gives_way(types):
    newest, preset = (
        "BuildKernelDefConstraintsFromTypeList<lists::Newest>()",
        "--preset=onnxruntime",
    )
    assert types(newest, "", preset) == "T=float|float16|float8e5m2"
    assert types(newest, "", preset, "--define=DISABLE_FLOAT8_TYPES") == "T=float|float16"


def test_a_tag_is_not_the_constraint(opcov):
    tags = ["int32_t"], ["float"], ["float", "int8_t"]
    opcov.write("src/table.cc", table(*(entry("MatMul", types=tag) for tag in tags)))
    opcov.write(
        "src/matmul.cc",
        definition("MatMul", {"T": "BuildKernelDefConstraints<int32_t, uint32_t>()"}, tag="int32_t")
        + definition("MatMul", {"A": tensor("float"), "B": tensor("int8_t")}, tag="float_int8_t"),
    )
    assert kernels(opcov) == [
        "cpu MatMul 1+ A=float B=int8",
        "cpu MatMul 1+ T=int32|uint32",
        "cpu MatMul 1+ unknown (no definition was read)",
    ]


def test_wrappers_and_the_cpus_own_macros(opcov):
    listed = entry("Abs", 6, 12, ["float"]), entry("Abs", 6, 12, ["double"])
    opcov.write("src/table.cc", table(*listed, entry("Gelu", domain="kMSDomain")))
    opcov.write(
        "src/kernels.cc",
        "#define ONE(op, T) ONNX_CPU_OPERATOR_VERSIONED_TYPED_KERNEL(op, 6, 12, T, \\\r\n"
        f"  (*KernelDefBuilder::Create()).MayInplace(0, 0)"
        f'.TypeConstraint("T", {tensor("T")}), op<T>)\r\n'
        "#define Both(op) ONE(op, float); ONE(op, double)\r\nBoth(Abs);\r\n"
        "ONNX_CPU_OPERATOR_MS_KERNEL(Gelu, 1, KernelDefBuilder(), Gelu);\r\n"
        f"#if 0\r\n{definition('Gelu', {'T': tensor('bool')})}#endif\r\n",
    )
    assert kernels(opcov) == [
        "cpu Abs 6-12 T=double",
        "cpu Abs 6-12 T=float",
        "cpu com.microsoft:Gelu 1+",
    ]


def test_of_two_definitions_the_one_beside_the_table_holds(opcov, types):
    for folder in ("contrib", "cpu/plugin"):
        opcov.write(f"src/{folder}/abs.cc", definition("Abs", {"T": tensor("bool")}))
    assert types(tensor("float")) == "T=float"
    opcov.write("src/cpu/math/again.cc", definition("Abs", {"T": tensor("bool")}))
    assert "several definitions" in types(tensor("float"))


def test_files_that_are_read_apart_give_the_same_report(opcov, types):
    types("DataTypeImpl::AllFloats()")
    opcov.write("src/notes.cc", "int x;")
    files = "cpu/math/abs.cc cpu/cpu_execution_provider.cc framework/lists.h"
    files += " framework/data_types.cc notes.cc"
    parts = [f"{number}.pb" for number in range(5)]
    for file, part in zip(files.split(), parts, strict=True):
        opcov.ok(
            "extract",
            "--search",
            "--shard",
            "--label=//:k",
            f"--kernels=src/{file}",
            f"--output={part}",
        )
    together = opcov.ok("report", "--kernels=src", "--format=csv")
    assert "tensor(float16)" in together
    assert opcov.ok("report", "--facts", *parts, "--format=csv") == together
    assert "//:k: found nothing to read" in opcov.error("report", "--facts", parts[-1])


def test_a_list_that_doubles_for_ever_is_stopped(types):
    doubling = "v.insert(v.end(), v.begin(), v.end());" * 60
    helper = f"std::vector<MLDataType> F() {{ auto v = AllFloats(); {doubling} return v; }}"
    assert "past the limit" in types("F()", helper)
