Status RegisterAll(KernelRegistry& r, bool wide) {
const BuildKernelCreateInfoFn table[] = {
  BuildKernelCreateInfo<void>,
  BuildKernelCreateInfo<ONNX_OPERATOR_KERNEL_CLASS_NAME(kGpuExecutionProvider, kOnnxDomain, 1, Abs)>,
  BuildKernelCreateInfo<ONNX_OPERATOR_TYPED_KERNEL_CLASS_NAME(kGpuExecutionProvider, kOnnxDomain, 6, float, Neg)>,
};

  for (auto& each : table) {
    KernelCreateInfo info = each();
    if (info.kernel_def != nullptr) ORT_RETURN_IF_ERROR(r.Register(std::move(info)));
  }
  r.Register(CreateCast(25, wide));
  RegisterBinary(r);
  return Status::OK();
}
