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
#define REG_INFO(version, op, ...) \
  #op, OnnxOperatorSet##version::sc_sinceVer_##op, \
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
