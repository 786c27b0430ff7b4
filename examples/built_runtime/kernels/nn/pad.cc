#include "examples/built_runtime/core/registry.h"

REGISTER_KERNEL(cpu, Pad);
