#include "examples/built_runtime/core/registry.h"

// No target builds this file.
REGISTER_KERNEL(cpu, Svd);
