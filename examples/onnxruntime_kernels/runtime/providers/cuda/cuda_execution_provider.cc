#include "op_kernel.h"

#define CUDA_KERNEL(version, type, op) \
  ONNX_OPERATOR_TYPED_KERNEL_CLASS_NAME(kCudaExecutionProvider, kOnnxDomain, version, type, op)

#define CUDA_FLOAT_ENTRIES(version, op)                       \
  BuildKernelCreateInfo<class CUDA_KERNEL(version, float, op)>, \
  BuildKernelCreateInfo<class CUDA_KERNEL(version, MLFloat16, op)>

class CUDA_KERNEL(13, float, Softmax);

void RegisterCudaKernels(KernelRegistry& registry) {
  static const BuildKernelCreateInfoFn function_table[] = {
      BuildKernelCreateInfo<void>,  // Keeps a reduced table from being empty.
      CUDA_FLOAT_ENTRIES(14, Add),
      CUDA_FLOAT_ENTRIES(11, Conv), CUDA_FLOAT_ENTRIES(22, Conv),
      // CUDA_FLOAT_ENTRIES(14, Relu),
      BuildKernelCreateInfo<CUDA_KERNEL(13, float /* and no other yet */, Softmax)>,
  };
  RegisterAll(function_table, registry);
}
