#include "registry.h"

DSP_KERNEL(Add, AddKernel);
DSP_KERNEL(Conv2d, ConvKernel);
DSP_KERNEL(ReduceL, NormKernel);
// DSP_KERNEL(Softmax, SoftmaxKernel);
