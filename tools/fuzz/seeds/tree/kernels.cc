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

KernelCreateInfo CreateCast(int since, bool wide = false) {
  std::vector<MLDataType> types{DataTypeImpl::GetTensorType<float>()};
  if (wide) { types.push_back(DataTypeImpl::GetTensorType<int64_t>()); }
  return {KernelDefBuilder().SetName("Cast").SetDomain(kOnnxDomain).SinceVersion(since)
      .Provider(kGpuExecutionProvider).TypeConstraint("T", std::move(types)).Build(), Create};
}

struct Range { int begin; std::optional<int> end; };
void RegisterOne(KernelRegistry& r, const char* name, std::initializer_list<Range> ranges) {
  for (const auto& each : ranges) {
    KernelDefBuilder builder;
    builder.SetName(name).Provider(kGpuExecutionProvider).TypeConstraint("T", DataTypeImpl::GetTensorType<bool>());
    if (each.end.has_value()) builder.SinceVersion(each.begin, *each.end);
    else builder.SinceVersion(each.begin);
    ORT_THROW_IF_ERROR(r.Register({builder.Build(), Create}));
  }
}
void RegisterBinary(KernelRegistry& r) {
  RegisterOne(r, "And", {{1, 6}, {7, std::nullopt}});
}
ONNX_OPERATOR_KERNEL_EX(Abs, kOnnxDomain, 1, kGpuExecutionProvider, KernelDefBuilder()
  .TypeConstraint("T", DataTypeImpl::AllFloatsAndSequences()), Abs<int, 2>);
ONNX_OPERATOR_TYPED_KERNEL_EX(Neg, kOnnxDomain, 6, float, kGpuExecutionProvider, KernelDefBuilder()
  .TypeConstraint("T", BuildKernelDefConstraintsFromTypeList<lists::Newest>())
  .TypeConstraint("U", BuildKernelDefConstraints<SMALL, Mask>()), Neg<int, 2>);
