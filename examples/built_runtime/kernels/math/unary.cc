#include "examples/built_runtime/core/registry.h"

#define UNARY(op) REGISTER_KERNEL(cpu, op);
#include "examples/built_runtime/kernels/math/unary.inc"
