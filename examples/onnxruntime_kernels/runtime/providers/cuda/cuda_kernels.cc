// The definitions behind CUDA's table. The example reads this file, and does not compile it.
#include "op_kernel.h"

#define DEFINE(op, version, type)                                                 \
  ONNX_OPERATOR_TYPED_KERNEL_EX(                                                  \
      op, kOnnxDomain, version, type, kCudaExecutionProvider,                     \
      KernelDefBuilder().TypeConstraint("T", DataTypeImpl::GetTensorType<type>()), \
      op<type>)

DEFINE(Add, 14, float);
DEFINE(Add, 14, MLFloat16);
DEFINE(Conv, 11, float);
DEFINE(Conv, 11, MLFloat16);
DEFINE(Conv, 22, float);
DEFINE(Conv, 22, MLFloat16);
DEFINE(Softmax, 13, float);
