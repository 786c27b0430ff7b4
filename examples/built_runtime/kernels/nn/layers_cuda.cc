#include "examples/built_runtime/core/registry.h"

REGISTER_KERNEL(gpu, Conv);
REGISTER_KERNEL(gpu, MatMul);
