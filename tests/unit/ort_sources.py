"""Small sources in the shapes of ONNX Runtime's, and what a report says of them."""

import json


def definition(op, constraints, start=1, tag=None, provider="Cpu"):
    """Returns a kernel's definition, given the expression for each constraint."""
    chain = "".join(
        f'\n  .TypeConstraint("{name}", {value})' for name, value in constraints.items()
    )
    macro, typed = ("TYPED_KERNEL_EX", f"{tag}, ") if tag else ("KERNEL_EX", "")
    return (
        f"ONNX_OPERATOR_{macro}({op}, kOnnxDomain, {start}, {typed}k{provider}ExecutionProvider,"
        f" KernelDefBuilder(){chain}, {op}<int, 2>);\n"
    )


def tensor(name):
    return f"DataTypeImpl::GetTensorType<{name}>()"


def report(opcov, *flags):
    return json.loads(opcov.ok("report", "--kernels=src", "--format=json", *flags))


def kernels(opcov, *flags):
    """Returns a line for each registration, such as `cpu Add 7+ T=float|int8 if X`."""
    return sorted(
        _line(each)
        for row in report(opcov, *flags)["rows"]
        for cell in row["cells"]
        for each in cell.get("registrations", ())
    )


def _line(kernel):
    op, versions = kernel["op"], kernel.get("versions")
    words = [kernel["backend"], f"{op['domain']}:{op['name']}".removeprefix("ai.onnx:")]
    if versions:
        words.append(f"{versions['start']}{-versions['end'] if 'end' in versions else '+'}")
    if kernel.get("types_unknown"):
        words.append(f"unknown ({kernel['types_unknown']})")
    else:
        for slot in (slot for whole in kernel.get("types", ()) for slot in whole["slots"]):
            names = (name[7:-1] if name.startswith("tensor(") else name for name in slot["types"])
            words.append(f"{slot['constraint']}={'|'.join(names)}")
    words += (f"if {each['text']}" for each in kernel.get("conditions", ()))
    return " ".join(words)


LISTS = """
namespace lists {
using Floats = TypeList<float, MLFloat16>;
using Wide = boost::mp11::mp_push_back<Floats, double>;
#if !defined(DISABLE_FLOAT8_TYPES)
using Newest = boost::mp11::mp_push_back<Floats, Float8E5M2>;
#else
using Newest = Floats;
#endif
}
using Mask = uint32_t;
#define SMALL int8_t, \\
   uint8_t
"""
DATA_TYPES = """
const std::vector<MLDataType>& DataTypeImpl::AllFloats() {
  static std::vector<MLDataType> all = GetTensorTypesFromTypeList<lists::Floats>();
  return all;
}
const std::vector<MLDataType>& DataTypeImpl::AllFloatsAndSequences() {
  static std::vector<MLDataType> all = []() {
    auto both = AllFloats();
    const auto& more = GetSequenceTensorTypesFromTypeList<TypeList<float>>();
    both.insert(both.end(), more.begin(), more.end());
    return both;
  }();
  return all;
}
"""
CONTROL = "kCpuExecutionProvider, kOnnxDomain, Abs"
ENABLED = (
    "BuildKernelDefConstraintsFromTypeList<"
    f"ORT_OP_KERNEL_ARG_ENABLED_TYPE_LIST_ALL_OPSETS({CONTROL}, Input, 0)>()"
)

LOOP = """
  for (auto& each : table) {
    KernelCreateInfo info = each();
    if (info.kernel_def != nullptr) ORT_RETURN_IF_ERROR(r.Register(std::move(info)));
  }
"""
CAST = f"""
KernelCreateInfo CreateCast(int since, bool wide = false) {{
  std::vector<MLDataType> types{{{tensor("float")}}};
  if (wide) {{ types.push_back({tensor("int64_t")}); }}
  return {{KernelDefBuilder().SetName("Cast").SetDomain(kOnnxDomain).SinceVersion(since)
      .Provider(kGpuExecutionProvider).TypeConstraint("T", std::move(types)).Build(), Create}};
}}
"""
BINARY = f"""
struct Range {{ int begin; std::optional<int> end; }};
void RegisterOne(KernelRegistry& r, const char* name, std::initializer_list<Range> ranges) {{
  for (const auto& each : ranges) {{
    KernelDefBuilder builder;
    builder.SetName(name).Provider(kGpuExecutionProvider).TypeConstraint("T", {tensor("bool")});
    if (each.end.has_value()) builder.SinceVersion(each.begin, *each.end);
    else builder.SinceVersion(each.begin);
    ORT_THROW_IF_ERROR(r.Register({{builder.Build(), Create}}));
  }}
}}
void RegisterBinary(KernelRegistry& r) {{
  RegisterOne(r, "And", {{{{1, 6}}, {{7, std::nullopt}}}});
}}
"""
DIRECTML = """
enum class SupportedTensorDataTypes : uint64_t {
  Float32 = 1LLU<<1, Int8 = 1LLU<<2, String = 1LLU<<3, SequenceFloat32 = 1LLU<<4,
  Numbers = Float32|Int8, All = static_cast<uint64_t>(-1),
};
constexpr static std::array<const char*, 2> two = {"T", "I"};
constexpr static std::array<SupportedTensorDataTypes, 2> plain = {
  SupportedTensorDataTypes::Numbers | SupportedTensorDataTypes::String,
  SupportedTensorDataTypes::Int8};
constexpr static std::array<SupportedTensorDataTypes, 2> same = plain;
constexpr static std::array<SupportedTensorDataTypes, 2> all = {
  SupportedTensorDataTypes::All, SupportedTensorDataTypes::Int8};
#define REG_INFO(version, op, ...) \\
  #op, OnnxOperatorSet##version::sc_sinceVer_##op, \\
  onnxruntime::kOnnxDomain, Create##op, Infer<op>, Aliases(), ##__VA_ARGS__,
constexpr static OperatorRegistrationInformation rows[] = {
  {REG_INFO( 7, Abs, two, plain, DmlGraphSupport::Supported)},
  {REG_INFO(13, Abs, two, same, DmlGraphSupport::Supported, requiredConstantCpuInputs(1, 2))},
#if DML_TARGET_VERSION >= 0x6400
  {REG_INFO(13, Size, two, all, DmlGraphSupport::Supported)},
#endif
};
void RegisterDmlOperators(IMLOperatorRegistry* registry) {
  for (const OperatorRegistrationInformation& row : rows) {
    if (bool(t & SupportedTensorDataTypes::Float32)) e.push_back(TensorEdgeDesc<float>());
    if (bool(t & SupportedTensorDataTypes::Int8   )) e.push_back(TensorEdgeDesc<int8_t>());
    //if (bool(t & SupportedTensorDataTypes::String)) e.push_back(TensorEdgeDesc<std::string>());
    if (bool(t & SupportedTensorDataTypes::SequenceFloat32))
      e.push_back(SequenceEdgeDesc<float>());
    registry->RegisterOperatorKernel(&description);
  }
  Factory::RegisterDft(registry, 20);
}
"""
DFT = """
struct Factory {
  static void RegisterDft(IMLOperatorRegistry* registry, int32_t version) {
    MLOperatorKernelDescription kernel = {};
    kernel.domain = "";
    kernel.name = "DFT";
    kernel.minimumOperatorSetVersion = version;
    MLOperatorEdgeTypeConstrant first;
    first.typeLabel = "T1";
    std::vector<MLOperatorEdgeDescription> edges{
      MLOperatorEdgeDescription{MLOperatorEdgeType::Tensor,
        (uint64_t)MLOperatorTensorDataType::Float16}};
    first.allowedTypes = edges.data();
    std::vector<MLOperatorEdgeTypeConstrant> constraints{first};
    kernel.typeConstraints = constraints.data();
    ORT_THROW_IF_FAILED(registry->RegisterOperatorKernel(&kernel, nullptr));
  }
};
"""
SINCE = """
namespace OnnxOperatorSet7 { static const int sc_sinceVer_Abs = 6; }
namespace OnnxOperatorSet13 { static const int sc_sinceVer_Abs = 13, sc_sinceVer_Size = 13; }
"""

DEFS = """
constexpr const char* doc = R"DOC(It has "quotes", and ) a bracket.)DOC";
void Pool(OpSchema& schema) { schema.SetDomain(kMSNchwcDomain); schema.Input(0, "X", "", "T"); }
ONNX_MS_OPERATOR_SET_SCHEMA(MatMulNBits, 1, OpSchema()
    .SetDoc(doc)
    .Attr("bits", "How many", AttributeProto::INT, static_cast<int64_t>(4))
    .Input(1, "bias", "It is " "added", "T", OpSchema::Optional)
    .Input(0, "A", "", "T")
    .Output(0, "Y", "", "tensor(float)", OpSchema::Variadic, false)
    .TypeConstraint("T", {"tensor(float)", "tensor(float16)"}, "")
    .TypeAndShapeInferenceFunction([](InferenceContext& ctx) { if (a < b) { fail("x"); } }));
ONNX_CONTRIB_OPERATOR_SET_SCHEMA(Affine, 1, OpSchema());
ONNX_CONTRIB_OPERATOR_SET_SCHEMA(Affine, 10, OpSchema().Deprecate());
void RegisterContribSchemas() {
  ONNX_CONTRIB_OPERATOR_SCHEMA(LayerNormalization).SetDomain(kOnnxDomain).SinceVersion(1);
  ONNX_CONTRIB_OPERATOR_SCHEMA(MaxPool).FillUsing(Pool);
  ONNX_CONTRIB_OPERATOR_SCHEMA_ELSEWHERE(Range, Describe);
}
"""
RANGE = "OpSchema& Describe(OpSchema&& s) { return s.SetDomain(kMSDomain).SinceVersion(2); }"
NHWC = """
void Nhwc(const Fn& f, OpSchema&& schema) {
  f(std::move(OpSchema(schema).SetDomain(kMSInternalNHWCDomain)));
}
#define COPY(fn, op, since) \\
  Nhwc(fn, GetOpSchema<ONNX_OPERATOR_SET_SCHEMA_CLASS_NAME(Microsoft, since, op)>())
void Set::ForEachSchema(const Fn& fn) { COPY(fn, MatMulNBits, 1); }
"""
