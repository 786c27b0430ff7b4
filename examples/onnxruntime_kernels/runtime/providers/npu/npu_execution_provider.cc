// This provider compiles whole graphs, and so has no table of kernels.
#include "op_kernel.h"

void RegisterNpuKernels(KernelRegistry&) {}
