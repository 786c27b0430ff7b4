#define TYPED(v, t, ...) \
  BuildKernelCreateInfo<ONNX_OPERATOR_TYPED_KERNEL_CLASS_NAME(kCpuExecutionProvider, kOnnxDomain, v, t##_t, __VA_ARGS__)>
#define BOTH(op) TYPED(13, int8, op), TYPED(13, uint8, op)
class ONNX_OPERATOR_KERNEL_CLASS_NAME(kCpuExecutionProvider, "my.domain", 1, Unused);
static const BuildKernelCreateInfoFn table[] = {
    BuildKernelCreateInfo<void>,  /* A placeholder. */
    BOTH(Add),
#ifndef SMALL
    BuildKernelCreateInfo<ONNX_OPERATOR_VERSIONED_KERNEL_CLASS_NAME(kCpuExecutionProvider, kOnnxDomain, 1, 10, Conv)>,
#else
    // TYPED(6, int32, Relu),
#endif
    BuildKernelCreateInfo<ONNX_OPERATOR_KERNEL_CLASS_NAME(kCpuExecutionProvider, kMSDomain, 1, Gelu)>};
