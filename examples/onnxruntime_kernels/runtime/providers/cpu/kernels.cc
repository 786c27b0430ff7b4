// The definitions behind the CPU's tables. The example reads this file, and does not compile it.
#include "op_kernel.h"
#include "supported_types.h"

#define ON(type) KernelDefBuilder().TypeConstraint("T", DataTypeImpl::GetTensorType<type>())

ONNX_CPU_OPERATOR_VERSIONED_TYPED_KERNEL(Add, 7, 13, float, ON(float), Add<float>);
ONNX_CPU_OPERATOR_TYPED_KERNEL(Add, 14, float, ON(float), Add<float>);
ONNX_CPU_OPERATOR_TYPED_KERNEL(Add, 14, double, ON(double), Add<double>);
ONNX_CPU_OPERATOR_VERSIONED_KERNEL(Conv, 1, 10, ON(float), Conv);
ONNX_CPU_OPERATOR_KERNEL(Conv, 11, ON(float), Conv);
ONNX_CPU_OPERATOR_KERNEL(Softmax, 13, ON(float), Softmax);
ONNX_CPU_OPERATOR_TYPED_MS_KERNEL(FusedConv, 1, float, ON(float), FusedConv);
ONNX_CPU_OPERATOR_MS_KERNEL(Gelu, 1, ON(float), Gelu);

ONNX_CPU_OPERATOR_KERNEL(
    Relu, 14,
    KernelDefBuilder().TypeConstraint("T", BuildKernelDefConstraintsFromTypeList<ReluTypes>()),
    Relu);

#define QUANTIZE(Out, In)                                                 \
  ONNX_OPERATOR_TWO_TYPED_KERNEL_EX(                                      \
      QuantizeLinear, kOnnxDomain, 19, Out, In, kCpuExecutionProvider,    \
      KernelDefBuilder()                                                  \
          .TypeConstraint("T1", DataTypeImpl::GetTensorType<In>())        \
          .TypeConstraint("T2", DataTypeImpl::GetTensorType<Out>()),      \
      QuantizeLinear<Out, In>)

QUANTIZE(uint8_t, float);
QUANTIZE(int8_t, MLFloat16);
#if !defined(DISABLE_FLOAT8_TYPES)
QUANTIZE(Float8E4M3FN, float);
#endif
