// A test's provider, which is no backend of the runtime.
#include "op_kernel.h"

const BuildKernelCreateInfoFn fake_table[] = {
    BuildKernelCreateInfo<class ONNX_OPERATOR_KERNEL_CLASS_NAME(
        kFakeExecutionProvider, kOnnxDomain, 13, Abs)>,
};
